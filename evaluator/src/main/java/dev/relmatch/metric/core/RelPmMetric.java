package dev.relmatch.metric.core;

import dev.relmatch.graph.RelPm;
import dev.relmatch.metric.Comparison;
import dev.relmatch.metric.Metric;
import dev.relmatch.metric.Score;
import java.util.Set;

/** Partial credit from the canonical plans. */
public final class RelPmMetric implements Metric {
  static final String NAME = "relpm";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "Partial matching of the canonical plans";
  }

  @Override
  public Set<Need> needs() {
    return Set.of(Need.PLANS);
  }

  @Override
  public Score score(Comparison comparison) {
    return Score.of(
        RelPm.match(
                comparison.gold().graph().orElseThrow(),
                comparison.pred().graph().orElseThrow(),
                comparison.settings().columnOrder())
            .getScore());
  }
}
