package dev.relmatch;

/** The outcome of comparing a prediction with a gold query. */
public enum Verdict {
  /** Sound rules prove that both queries give the same result on every allowed database. */
  EQUIVALENT,
  /** Both queries were run on a witness database, and the results differ. */
  DIFFERENT,
  /** Neither proved nor refuted; {@link Result#cause} says why. */
  UNKNOWN,
  /** The engine would reject the prediction. */
  INVALID_PRED,
  /** The engine would reject the gold query. */
  INVALID_GOLD
}
