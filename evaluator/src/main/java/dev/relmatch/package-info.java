/**
 * The library API: {@link dev.relmatch.Evaluator} maps a {@link dev.relmatch.Pair} to a {@link
 * dev.relmatch.Result}.
 */
package dev.relmatch;
