package dev.relmatch.run;

/** Why a prediction needs a review, in descending priority. */
public enum ReviewReason {
  /** Different, and correct or unknown in the baseline. */
  NEWLY_REFUTED,
  /** Unknown, and not the baseline's prediction. */
  CHANGED_BUT_UNDECIDED,
  UNDECIDED,
  REFUTED
}
