package dev.relmatch.exec.compare;

import dev.relmatch.exec.Outcome;
import dev.relmatch.exec.Rows;
import dev.relmatch.exec.compare.PartiallyOrderedResult.TieGroup;
import dev.relmatch.sql.dialect.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compares the results of two queries on a user's data. The prediction matches if its result is a
 * valid result of the gold: rows tied on the gold's sort keys may be in any order, and its LIMIT
 * may retain any of them.
 */
public final class ExecutionMatcher {
  private final Dialect dialect;
  private final ResultComparator comparator;

  public ExecutionMatcher(Dialect dialect, boolean columnOrder) {
    this.dialect = dialect;
    this.comparator = new ResultComparator(columnOrder, Tolerance.DEFAULT);
  }

  /**
   * Describes how {@code pred} differs from {@code gold}; empty if they match.
   *
   * @param queryRunner runs SQL on the data that produced both results. It is called to find the
   *     gold's tie groups, and only if ties could explain a difference
   */
  public Optional<String> findDifference(
      String goldSql, Rows gold, Rows pred, Function<String, Outcome> queryRunner) {
    if (gold.columns().size() != pred.columns().size()) {
      return Optional.of(
          formatCountMismatch("columns", gold.columns().size(), pred.columns().size()));
    }
    if (gold.rows().size() != pred.rows().size()) {
      return Optional.of(formatCountMismatch("rows", gold.rows().size(), pred.rows().size()));
    }
    OuterClauses clauses = OuterClauses.of(goldSql, dialect);
    PartiallyOrderedResult predResult = PartiallyOrderedResult.ofSequence(pred);
    if (comparator.haveCommonResult(
        clauses.ordered()
            ? PartiallyOrderedResult.ofSequence(gold)
            : PartiallyOrderedResult.ofBag(gold),
        predResult)) {
      return Optional.empty();
    }
    boolean sameBag =
        clauses.ordered()
            && comparator.haveCommonResult(PartiallyOrderedResult.ofBag(gold), predResult);
    if (sameBag || !clauses.limitOffset().isEmpty()) {
      PartiallyOrderedResult goldWithTies = queryTieGroups(clauses, gold, queryRunner);
      if (goldWithTies != null && comparator.haveCommonResult(goldWithTies, predResult)) {
        return Optional.empty();
      }
    }
    return Optional.of(sameBag ? "the rows come in another order" : "the rows differ");
  }

  private static String formatCountMismatch(String dimension, int goldCount, int predCount) {
    return dimension + ": the gold returns " + goldCount + ", the prediction " + predCount;
  }

  /** The gold's result with its tie groups, or null if they cannot be queried. */
  private @Nullable PartiallyOrderedResult queryTieGroups(
      OuterClauses clauses, Rows gold, Function<String, Outcome> queryRunner) {
    if (clauses.offset() < 0) {
      return null;
    }
    int end = clauses.offset() + gold.rows().size();
    int columnCount = gold.columns().size();
    // Most tie groups are small, so fetch 1000 rows past end first, and all rows only if needed.
    for (long fetchLimit : new long[] {end + 1000L, Long.MAX_VALUE}) {
      String limit = fetchLimit == Long.MAX_VALUE ? "" : " LIMIT " + fetchLimit;
      if (!(queryRunner.apply(clauses.toSqlWithTieBreakers(columnCount, "ASC") + limit)
              instanceof Rows ascending)
          || !(queryRunner.apply(clauses.toSqlWithTieBreakers(columnCount, "DESC") + limit)
              instanceof Rows descending)
          || ascending.rows().size() != descending.rows().size()) {
        return null;
      }
      PartiallyOrderedResult result =
          new PartiallyOrderedResult(
              gold.columns(), findTieGroups(ascending, descending, clauses.offset(), end));
      if (result.getRowCount() == gold.rows().size()) {
        return result;
      }
      if (ascending.rows().size() < fetchLimit) {
        return null;
      }
    }
    return null;
  }

  /**
   * The tie groups that overlap rows {@code start} to {@code end}. {@code ascending} and {@code
   * descending} list each group in opposite orders, so their prefixes are equal multisets only at a
   * group boundary.
   */
  private static List<TieGroup> findTieGroups(Rows ascending, Rows descending, int start, int end) {
    List<TieGroup> tieGroups = new ArrayList<>();
    Map<List<@Nullable Object>, Integer> countDifferences = new HashMap<>();
    List<@Nullable Object[]> tiedRows = new ArrayList<>();
    for (int row = 0; row < ascending.rows().size() && row - tiedRows.size() < end; row++) {
      adjustCount(countDifferences, ascending.rows().get(row), 1);
      adjustCount(countDifferences, descending.rows().get(row), -1);
      tiedRows.add(ascending.rows().get(row).toArray());
      if (countDifferences.isEmpty()) {
        int retainedCount = Math.min(row + 1, end) - Math.max(row + 1 - tiedRows.size(), start);
        if (retainedCount > 0) {
          tieGroups.add(new TieGroup(tiedRows, retainedCount));
        }
        tiedRows = new ArrayList<>();
      }
    }
    return tieGroups;
  }

  private static void adjustCount(
      Map<List<@Nullable Object>, Integer> countDifferences,
      List<@Nullable Object> row,
      int delta) {
    if (countDifferences.merge(row, delta, Integer::sum) == 0) {
      countDifferences.remove(row);
    }
  }
}
