package dev.relmatch;

import dev.relmatch.metric.Comparison;
import dev.relmatch.metric.Metric;
import dev.relmatch.metric.Score;

/** A user's metric that throws on some predictions. */
public final class BrittleMetric implements Metric {
  @Override
  public String name() {
    return "brittle";
  }

  @Override
  public String description() {
    return "Fails on a query without FROM";
  }

  @Override
  public Score score(Comparison comparison) {
    if (!comparison.pred().sql().contains("FROM")) {
      throw new IllegalStateException("no FROM");
    }
    return Score.of(1);
  }
}
