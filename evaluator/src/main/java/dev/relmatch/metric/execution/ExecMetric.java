package dev.relmatch.metric.execution;

import static dev.relmatch.metric.ExecutionComparison.findMismatch;
import static dev.relmatch.metric.ExecutionComparison.runQuery;

import dev.relmatch.exec.Database;
import dev.relmatch.exec.Outcome;
import dev.relmatch.exec.Outcome.Cause;
import dev.relmatch.exec.Outcome.Failure;
import dev.relmatch.exec.Rows;
import dev.relmatch.metric.Comparison;
import dev.relmatch.metric.Metric;
import dev.relmatch.metric.Score;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Scores 1 if the prediction returns a valid result of the gold on each of the pair's databases.
 */
public final class ExecMetric implements Metric {
  @Override
  public String name() {
    return "exec";
  }

  @Override
  public String description() {
    return "the same result on your databases";
  }

  @Override
  public Set<Need> needs() {
    return Set.of(Need.DATABASE);
  }

  @Override
  public Score score(Comparison comparison) {
    List<Database> databases = comparison.pair().databases();
    boolean goldEmpty = true;
    String mismatch = null;
    for (Database database : databases) {
      String messagePrefix = databases.size() > 1 ? "on " + database.name() + ", " : "";
      Outcome gold = runQuery(comparison, database, comparison.gold().sql());
      if (gold instanceof Failure failure) {
        return failure.cause() == Cause.UNAVAILABLE
            ? Score.missing(failure.message())
            : new Score(
                null,
                messagePrefix + "the gold fails: " + failure.message(),
                Map.of("gold_failed", 1.0));
      }
      goldEmpty &= ((Rows) gold).rows().isEmpty();
      if (mismatch == null) {
        Outcome pred = runQuery(comparison, database, comparison.pred().sql());
        if (pred instanceof Failure failure && failure.cause() == Cause.UNAVAILABLE) {
          return Score.missing(failure.message());
        }
        mismatch =
            findMismatch(comparison, database, (Rows) gold, pred)
                .map(messagePrefix::concat)
                .orElse(null);
      }
    }
    return new Score(
        mismatch == null ? 1.0 : 0.0,
        mismatch == null ? "" : mismatch,
        goldEmpty ? Map.of("gold_empty", 1.0) : Map.of());
  }
}
