package dev.relmatch.metric.leaderboard;

/** Spider's execution accuracy as the leaderboard reports it. */
public final class SpiderExecMetric extends AbstractSpiderExecMetric {
  public SpiderExecMetric() {
    super(false);
  }

  @Override
  public String name() {
    return "spider-exec";
  }

  @Override
  public String description() {
    return "Spider's execution accuracy: DISTINCT is removed, and columns come in any order";
  }
}
