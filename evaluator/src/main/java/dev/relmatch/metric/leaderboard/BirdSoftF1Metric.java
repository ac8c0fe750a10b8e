package dev.relmatch.metric.leaderboard;

import dev.relmatch.exec.Rows;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** BIRD's soft F1: distinct rows are paired by index, and values match in any column. */
public final class BirdSoftF1Metric extends LeaderboardExecutionMetric {
  public BirdSoftF1Metric() {
    super(BirdExMetric.TIMEOUT);
  }

  @Override
  public String name() {
    return "bird-soft-f1";
  }

  @Override
  public String description() {
    return "BIRD's soft F1: the values that the two results share, row by row";
  }

  @Override
  double compareRows(Rows gold, Rows pred, String goldSql) {
    List<List<@Nullable Object>> expected = getDistinctRows(gold);
    List<List<@Nullable Object>> actual = getDistinctRows(pred);
    if (expected.isEmpty() && actual.isEmpty()) {
      return 1;
    }
    int pairedRowCount = Math.min(expected.size(), actual.size());
    long matchedCount = 0;
    // Each unpaired row counts as one unmatched value per gold column.
    long unmatchedCount = (long) Math.abs(expected.size() - actual.size()) * gold.columns().size();
    for (int row = 0; row < pairedRowCount; row++) {
      int extraCount = countMissing(actual.get(row), expected.get(row));
      matchedCount += actual.get(row).size() - extraCount;
      unmatchedCount += extraCount + countMissing(expected.get(row), actual.get(row));
    }
    return matchedCount == 0 ? 0 : 2.0 * matchedCount / (2 * matchedCount + unmatchedCount);
  }

  private static List<List<@Nullable Object>> getDistinctRows(Rows rows) {
    return new ArrayList<>(new LinkedHashSet<>(PythonRows.of(rows)));
  }

  private static int countMissing(List<@Nullable Object> values, List<@Nullable Object> reference) {
    int missingCount = 0;
    for (Object value : values) {
      missingCount += reference.contains(value) ? 0 : 1;
    }
    return missingCount;
  }
}
