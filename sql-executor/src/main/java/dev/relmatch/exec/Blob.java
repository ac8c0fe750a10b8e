package dev.relmatch.exec;

/** A binary value, as upper-case hexadecimal digits. */
public record Blob(String hex) {}
