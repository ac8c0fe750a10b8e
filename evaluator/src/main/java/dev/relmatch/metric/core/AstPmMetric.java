package dev.relmatch.metric.core;

import dev.relmatch.graph.AstPm;
import dev.relmatch.metric.Comparison;
import dev.relmatch.metric.Metric;
import dev.relmatch.metric.Score;

/** Partial credit from the syntax trees. */
public final class AstPmMetric implements Metric {
  static final String NAME = "astpm";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "Partial matching of the syntax trees";
  }

  @Override
  public Score score(Comparison comparison) {
    if (comparison.gold().syntax().isEmpty()) {
      return Score.missing("The gold query cannot be parsed");
    } else if (comparison.pred().syntax().isEmpty()) {
      return Score.missing("The prediction cannot be parsed");
    }
    return Score.of(
        AstPm.match(comparison.gold().syntax().get(), comparison.pred().syntax().get()).getScore());
  }
}
