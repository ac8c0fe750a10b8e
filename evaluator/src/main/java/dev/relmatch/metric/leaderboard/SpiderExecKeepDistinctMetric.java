package dev.relmatch.metric.leaderboard;

/** Spider's execution accuracy under {@code --keep_distinct}. */
public final class SpiderExecKeepDistinctMetric extends AbstractSpiderExecMetric {
  public SpiderExecKeepDistinctMetric() {
    super(true);
  }

  @Override
  public String name() {
    return "spider-exec-keep-distinct";
  }

  @Override
  public String description() {
    return "Spider's execution accuracy with DISTINCT kept";
  }
}
