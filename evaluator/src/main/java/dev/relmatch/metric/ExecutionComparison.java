package dev.relmatch.metric;

import dev.relmatch.exec.Database;
import dev.relmatch.exec.Outcome;
import dev.relmatch.exec.Outcome.Failure;
import dev.relmatch.exec.Rows;
import dev.relmatch.exec.compare.ExecutionMatcher;
import java.util.Optional;

/** Runs a comparison's queries on a database and compares the results. Not supported API. */
public final class ExecutionComparison {
  private ExecutionComparison() {}

  /** Describes how {@code pred} differs from {@code gold}; empty if they match. */
  public static Optional<String> findMismatch(
      Comparison comparison, Database database, Rows gold, Outcome pred) {
    if (pred instanceof Failure failure) {
      return Optional.of("the prediction fails: " + failure.message());
    }
    return new ExecutionMatcher(
            comparison.pair().schema().dialect(), comparison.settings().columnOrder())
        .findDifference(
            comparison.gold().sql(), gold, (Rows) pred, sql -> runQuery(comparison, database, sql));
  }

  public static Outcome runQuery(Comparison comparison, Database database, String sql) {
    return comparison.run(
        comparison.applyTimeZone(database), sql, comparison.settings().timeLimit());
  }
}
