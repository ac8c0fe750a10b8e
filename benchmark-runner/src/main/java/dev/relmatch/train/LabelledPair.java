package dev.relmatch.train;

/**
 * A training pair, stored as SQL so that it remains valid when the rules change.
 *
 * @param mistakes the number of mutations applied by the generator; 0 for other origins
 */
record LabelledPair(String gold, String pred, Origin origin, Label label, int mistakes) {
  /** The source of a pair. */
  enum Origin {
    /** The pairs file. */
    REAL,
    /** Two queries of the pairs file for the same question, with gold and pred roles reassigned. */
    CROSSED,
    GENERATED
  }
}
