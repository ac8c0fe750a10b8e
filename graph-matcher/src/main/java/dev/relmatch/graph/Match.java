package dev.relmatch.graph;

/**
 * The matched fractions of two queries, each in [0, 1].
 *
 * @param precision the matched fraction of the prediction
 * @param recall the matched fraction of the gold
 */
public record Match(double precision, double recall) {
  /** The F-score: the harmonic mean of precision and recall. */
  public double getScore() {
    return precision + recall == 0 ? 0 : 2 * precision * recall / (precision + recall);
  }
}
