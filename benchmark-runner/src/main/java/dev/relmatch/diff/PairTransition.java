package dev.relmatch.diff;

import dev.relmatch.diff.PairScoreIndex.PairScores;

/** The transition of a pair's correctness from the baseline to another run. */
enum PairTransition {
  BROKEN,
  /** From unknown to different or invalid_pred, where neither counts as correct. */
  REFUTED,
  FIXED,
  STILL_WRONG,
  STILL_RIGHT;

  static PairTransition of(PairScores before, PairScores after) {
    if (before.correct()) {
      return after.correct() ? STILL_RIGHT : BROKEN;
    } else if (after.correct()) {
      return FIXED;
    }
    return before.unknown() && after.refuted() ? REFUTED : STILL_WRONG;
  }
}
