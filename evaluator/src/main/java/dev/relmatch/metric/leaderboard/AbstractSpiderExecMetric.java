package dev.relmatch.metric.leaderboard;

import com.google.common.base.Ascii;
import dev.relmatch.exec.Rows;
import dev.relmatch.exec.compare.PartiallyOrderedResult;
import dev.relmatch.exec.compare.ResultComparator;
import dev.relmatch.exec.compare.Tolerance;
import dev.relmatch.metric.Comparison;
import dev.relmatch.sql.dialect.Dialect;
import java.time.Duration;
import java.util.Collections;

/** The execution match of Spider's test-suite evaluator. */
abstract class AbstractSpiderExecMetric extends LeaderboardExecutionMetric {
  private static final ResultComparator EXACT = new ResultComparator(false, new Tolerance(0, 0));

  private final boolean keepsDistinct;

  AbstractSpiderExecMetric(boolean keepsDistinct) {
    super(Duration.ofSeconds(60));
    this.keepsDistinct = keepsDistinct;
  }

  @Override
  final QueryTexts prepareQueries(Comparison comparison) {
    Dialect dialect = comparison.pair().schema().dialect();
    String pred = SpiderPreprocessor.replacePlaceholders(comparison.pair().pred());
    return new QueryTexts(
        SpiderPreprocessor.prepareForExecution(comparison.goldText(), dialect, keepsDistinct),
        SpiderPreprocessor.prepareForExecution(pred, dialect, keepsDistinct));
  }

  @Override
  final double compareRows(Rows gold, Rows pred, String goldSql) {
    if (gold.rows().equals(pred.rows())) {
      return 1;
    }
    boolean ordered = Ascii.toLowerCase(goldSql).contains("order by");
    return EXACT.haveCommonResult(
            toComparableResult(gold, ordered), toComparableResult(pred, ordered))
        ? 1
        : 0;
  }

  /** Gives all columns the same name, so that any column permutation can match. */
  private static PartiallyOrderedResult toComparableResult(Rows rows, boolean ordered) {
    PartiallyOrderedResult result =
        ordered ? PartiallyOrderedResult.ofSequence(rows) : PartiallyOrderedResult.ofBag(rows);
    return result.withColumnNames(Collections.nCopies(rows.columns().size(), ""));
  }
}
