package dev.relmatch.metric.text;

import dev.relmatch.metric.Score;

/** The cosine between the two queries' token counts. */
public final class CosineMetric extends TextMetric {
  @Override
  public String name() {
    return "cosine";
  }

  @Override
  public String description() {
    return "Cosine between the counts of SQL tokens";
  }

  @Override
  Score scoreUnequal(int[] gold, int[] pred, int vocabularySize) {
    double[] goldCounts = countTokens(gold, vocabularySize);
    double[] predCounts = countTokens(pred, vocabularySize);
    double normProduct =
        Math.sqrt(
            computeDotProduct(goldCounts, goldCounts) * computeDotProduct(predCounts, predCounts));
    return Score.of(Math.min(1, computeDotProduct(goldCounts, predCounts) / normProduct));
  }

  private static double[] countTokens(int[] tokens, int vocabularySize) {
    double[] counts = new double[vocabularySize];
    for (int token : tokens) {
      counts[token]++;
    }
    return counts;
  }

  private static double computeDotProduct(double[] left, double[] right) {
    double sum = 0;
    for (int index = 0; index < left.length; index++) {
      sum += left[index] * right[index];
    }
    return sum;
  }
}
