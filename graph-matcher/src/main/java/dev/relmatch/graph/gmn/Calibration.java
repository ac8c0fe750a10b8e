package dev.relmatch.graph.gmn;

import org.jspecify.annotations.Nullable;

/**
 * The fitted parameters that combine a pair's scores.
 *
 * @param gmnWeight the weight of the network's score in {@link #computeCloseness}
 * @param withGmn predicts whether an undecided pair is equivalent, from the network and RelPM
 * @param withoutGmn predicts it from RelPM, when the network has no score
 * @param withoutPlans predicts it from text similarity, when a query has no plan
 */
public record Calibration(
    double gmnWeight, LogisticModel withGmn, LogisticModel withoutGmn, LogisticModel withoutPlans) {
  /** The default for an uncalibrated model: approximately the identity on each score. */
  public static final Calibration NONE =
      new Calibration(
          0.5,
          new LogisticModel(0, 1, 0),
          new LogisticModel(-2, 0, 4),
          new LogisticModel(-2, 0, 4));

  /** A logistic regression on the network's log odds and one other similarity. */
  public record LogisticModel(double intercept, double gmnWeight, double similarityWeight) {
    /** Keeps the log odds of the scores 0 and 1 finite. */
    private static final double EPSILON = 1e-3;

    public double predictProbability(double gmn, double similarity) {
      double logOdds = StrictMath.log((gmn + EPSILON) / (1 - gmn + EPSILON));
      return sigmoid(intercept + gmnWeight * logOdds + similarityWeight * similarity);
    }
  }

  /**
   * Returns the weighted mean of {@code gmn} and {@code relpm}, or {@code relpm} if {@code gmn} is
   * null.
   */
  public double computeCloseness(@Nullable Double gmn, double relpm) {
    return gmn == null ? relpm : gmnWeight * gmn + (1 - gmnWeight) * relpm;
  }

  /** Returns the probability that a pair with neither proof nor witness is equivalent. */
  public double predictProbability(@Nullable Double gmn, double relpm) {
    return gmn == null
        ? withoutGmn.predictProbability(0, relpm)
        : withGmn.predictProbability(gmn, relpm);
  }

  /** Returns the probability of equivalence from the text {@code similarity} alone. */
  public double predictProbabilityFromText(double similarity) {
    return withoutPlans.predictProbability(0, similarity);
  }

  static double sigmoid(double logit) {
    return 1 / (1 + StrictMath.exp(-logit));
  }
}
