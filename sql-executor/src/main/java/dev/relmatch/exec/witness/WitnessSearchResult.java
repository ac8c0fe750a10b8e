package dev.relmatch.exec.witness;

import org.jspecify.annotations.Nullable;

/**
 * The result of a witness search.
 *
 * @param witness null if none was found
 * @param limitReached whether a size limit or a timeout stopped the search before it found one
 * @param message describes what was searched or why the search failed; empty if {@code witness} is
 *     not null
 * @param agreedDatabaseCount the number of ordinary databases on which the gold returned rows and
 *     the prediction agreed; 0 if there is a witness or the agreement is unreliable
 * @param predAlwaysFailed whether the prediction failed on every ordinary database on which the
 *     gold returned rows, even if the failure is not certain enough for a witness
 */
public record WitnessSearchResult(
    @Nullable Witness witness,
    boolean limitReached,
    String message,
    int agreedDatabaseCount,
    boolean predAlwaysFailed) {
  /** Creates a result without a witness and without agreement. */
  static WitnessSearchResult withoutEvidence(boolean limitReached, String message) {
    return new WitnessSearchResult(null, limitReached, message, 0, false);
  }

  WitnessSearchResult withPredAlwaysFailed(boolean failed) {
    return new WitnessSearchResult(witness, limitReached, message, agreedDatabaseCount, failed);
  }
}
