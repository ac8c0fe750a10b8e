package dev.relmatch.exec.witness;

import dev.relmatch.exec.Rows;
import dev.relmatch.exec.witness.data.CandidateDatabase;
import org.jspecify.annotations.Nullable;

/**
 * A database on which the results of two queries differ.
 *
 * @param conclusive whether no better witness of this {@code kind} exists. False if the difference
 *     depends on the engine's nondeterministic choice for the prediction, or is only in the column
 *     counts of two empty results
 * @param results null until the engine has confirmed the difference
 */
record WitnessCandidate(
    CandidateDatabase database,
    DiffersOn kind,
    boolean conclusive,
    @Nullable EngineResults results) {
  /** {@code pred} is empty if {@code predError} is not null. */
  record EngineResults(Rows gold, Rows pred, @Nullable String predError) {}

  boolean isSimplerThan(@Nullable WitnessCandidate other) {
    return other == null
        || kind.compareTo(other.kind) < 0
        || (kind == other.kind && conclusive && !other.conclusive);
  }
}
