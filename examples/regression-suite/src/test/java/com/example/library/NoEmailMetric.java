package com.example.library;

import dev.relmatch.metric.Comparison;
import dev.relmatch.metric.Metric;
import dev.relmatch.metric.Score;

/** A house rule as a metric. The file in META-INF/services makes it known to relmatch. */
public final class NoEmailMetric implements Metric {
  @Override
  public String name() {
    return "no-email";
  }

  @Override
  public String description() {
    return "1 unless the prediction names the column of email addresses";
  }

  @Override
  public Score score(Comparison comparison) {
    boolean named =
        comparison.pred().tokens().stream()
            .anyMatch(token -> token.text().equalsIgnoreCase("email"));
    return named ? Score.of(0).withNote("the query names member.email") : Score.of(1);
  }
}
