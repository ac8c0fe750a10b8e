package dev.relmatch.metric.text;

import dev.relmatch.metric.Score;

/** ROUGE-L: the F1 of the longest common subsequence. */
public final class RougeMetric extends TextMetric {
  /** Limits the size of the dynamic programming table, to about one second of running time. */
  private static final long MAX_CELLS = 500_000_000L;

  @Override
  public String name() {
    return "rouge-l";
  }

  @Override
  public String description() {
    return "F1 of the longest common subsequence of SQL tokens";
  }

  @Override
  Score scoreUnequal(int[] gold, int[] pred, int vocabularySize) {
    int minLength = Math.min(gold.length, pred.length);
    int prefixLength = 0;
    while (prefixLength < minLength && gold[prefixLength] == pred[prefixLength]) {
      prefixLength++;
    }
    int suffixLength = 0;
    while (prefixLength + suffixLength < minLength
        && gold[gold.length - 1 - suffixLength] == pred[pred.length - 1 - suffixLength]) {
      suffixLength++;
    }
    int height = gold.length - prefixLength - suffixLength;
    int width = pred.length - prefixLength - suffixLength;
    if ((long) height * width > MAX_CELLS) {
      return Score.missing("both queries differ over more than 22,000 tokens");
    }
    int[] lengths = new int[width + 1];
    for (int row = 0; row < height; row++) {
      int diagonal = 0;
      for (int column = 0; column < width; column++) {
        int above = lengths[column + 1];
        lengths[column + 1] =
            gold[prefixLength + row] == pred[prefixLength + column]
                ? diagonal + 1
                : Math.max(above, lengths[column]);
        diagonal = above;
      }
    }
    return Score.of(
        2.0 * (prefixLength + lengths[width] + suffixLength) / (gold.length + pred.length));
  }
}
