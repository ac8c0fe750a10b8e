/**
 * The conformance suite: real engines record the results of the cases in {@code
 * dev-benchmarks/conformance}, and the binder and the interpreter are checked against them. {@code
 * docs/conformance.md} describes the files.
 */
package dev.relmatch.bench.conformance;
