/**
 * Refutes a prediction. {@link dev.relmatch.exec.witness.WitnessSearch} takes two queries and
 * searches for a small database on which the engine returns different results.
 */
package dev.relmatch.exec.witness;
