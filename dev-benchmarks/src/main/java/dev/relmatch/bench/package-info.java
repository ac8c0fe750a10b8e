/**
 * Benchmarks that compute the measurements in {@code docs/benchmarks.md} from the public data sets.
 */
package dev.relmatch.bench;
