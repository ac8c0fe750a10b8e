package dev.relmatch.metric.text;

import dev.relmatch.metric.Score;

/** Whether the two queries are the same tokens. */
public final class ExactMetric extends TextMetric {
  @Override
  public String name() {
    return "exact";
  }

  @Override
  public String description() {
    return "The same tokens, whatever the spacing, comments and case of unquoted words";
  }

  @Override
  Score scoreUnequal(int[] gold, int[] pred, int vocabularySize) {
    return Score.of(0);
  }
}
