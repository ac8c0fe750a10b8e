package dev.relmatch.metric.text;

import dev.relmatch.metric.Score;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * Sentence BLEU-4. One is added to both counts of each order above the first (Lin and Och 2004), so
 * that a short query with no common 4-gram does not fall to 0.
 */
public final class BleuMetric extends TextMetric {
  private static final int MAX_ORDER = 4;

  @Override
  public String name() {
    return "bleu";
  }

  @Override
  public String description() {
    return "Smoothed BLEU-4 over SQL tokens";
  }

  @Override
  Score scoreUnequal(int[] gold, int[] pred, int vocabularySize) {
    double product = 1;
    for (int order = 1; order <= MAX_ORDER; order++) {
      double smoothing = order == 1 ? 0 : 1;
      int ngramCount = Math.max(0, pred.length - order + 1);
      product *= (countClippedMatches(gold, pred, order) + smoothing) / (ngramCount + smoothing);
    }
    double brevityPenalty = Math.min(1, StrictMath.exp(1 - (double) gold.length / pred.length));
    return Score.of(brevityPenalty * StrictMath.pow(product, 1.0 / MAX_ORDER));
  }

  /**
   * Counts the n-grams of {@code pred} that occur in {@code gold}, clipped to their counts in
   * {@code gold}.
   */
  private static int countClippedMatches(int[] gold, int[] pred, int order) {
    Map<IntBuffer, Integer> remainingCounts = new HashMap<>();
    for (int start = 0; start + order <= gold.length; start++) {
      remainingCounts.merge(IntBuffer.wrap(gold, start, order), 1, Integer::sum);
    }
    int matchCount = 0;
    for (int start = 0; start + order <= pred.length; start++) {
      if (remainingCounts.merge(IntBuffer.wrap(pred, start, order), -1, Integer::sum) >= 0) {
        matchCount++;
      }
    }
    return matchCount;
  }
}
