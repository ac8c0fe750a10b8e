package dev.relmatch.metric.leaderboard;

import dev.relmatch.exec.Rows;
import java.time.Duration;
import java.util.HashSet;

/** BIRD's execution accuracy. */
public final class BirdExMetric extends LeaderboardExecutionMetric {
  static final Duration TIMEOUT = Duration.ofSeconds(30);

  public BirdExMetric() {
    super(TIMEOUT);
  }

  @Override
  public String name() {
    return "bird-ex";
  }

  @Override
  public String description() {
    return "BIRD's execution accuracy: the same set of rows, with the columns in order";
  }

  @Override
  double compareRows(Rows gold, Rows pred, String goldSql) {
    return new HashSet<>(PythonRows.of(gold)).equals(new HashSet<>(PythonRows.of(pred))) ? 1 : 0;
  }
}
