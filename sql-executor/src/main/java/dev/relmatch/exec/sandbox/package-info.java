/** Scratch databases for the witness search, which run queries on given rows of a schema. */
package dev.relmatch.exec.sandbox;
