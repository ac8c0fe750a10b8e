package dev.relmatch.exec.witness;

import dev.relmatch.sql.function.FunctionTrait;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.schema.Table;

/**
 * Decides, without an engine, whether a prediction that lacks ORDER BY is refuted by the order of
 * its rows. SQL permits any order, but a witness should also replay, so it must be unlikely that
 * the engine returns the gold's order by chance or as a by-product of its plan.
 */
final class UnsortedOutput {
  /** A hash table returns this many rows in a given order once in 720 times. */
  static final int MIN_DISTINCT_ROW_COUNT = 6;

  private UnsortedOutput() {}

  /** Whether {@code pred} has no ORDER BY, and no other reason to be sorted as {@code gold} is. */
  static boolean lacksOrderOf(Query gold, Query pred) {
    if (!gold.ordered() || gold.root().order().isEmpty() || pred.ordered()) {
      return false;
    }
    boolean[] sorts = {false};
    Plans.visit(
        pred.root(),
        plan ->
            sorts[0] |=
                plan instanceof Select select
                    && (!select.order().isEmpty() || select.hasLimitOrOffset()),
        expr -> sorts[0] |= expr instanceof Window);
    SortKey key = gold.root().order().getFirst();
    return !sorts[0]
        && (key.descending()
            || Exprs.contains(key.expr(), Aggregate.class::isInstance)
            || avoidsSortOn(key.expr(), gold.root(), pred.root()));
  }

  /** Whether no index, merge join or sort-based grouping is likely to ascend on {@code key}. */
  private static boolean avoidsSortOn(Expr key, Select gold, Select pred) {
    if (!pred.sources().stream().allMatch(source -> source.plan() instanceof Plan.Scan)
        || Exprs.contains(
            key, node -> node instanceof ColumnRef column && isIndexedOrJoined(column, gold))) {
      return false;
    }
    // Planners prefer hashing only where they expect many input rows for each group.
    return (pred.grouping() == null && !pred.distinct())
        || (pred.sources().size() == 1
            && pred.where().isEmpty()
            && (pred.grouping() == null || pred.grouping().sets().isEmpty())
            && Plans.getExprs(pred).stream()
                .noneMatch(expr -> Exprs.contains(expr, UnsortedOutput::isSortedAggregate)));
  }

  private static boolean isSortedAggregate(Expr expr) {
    return expr instanceof Aggregate call
        && (call.distinct() || !call.function().has(FunctionTrait.ORDER_INSENSITIVE));
  }

  private static boolean isIndexedOrJoined(ColumnRef column, Select block) {
    for (Source source : block.sources()) {
      if (source.id() == column.source() && source.plan() instanceof Plan.Scan(Table table)) {
        return table.keys().stream().anyMatch(key -> key.columns().contains(column.index()))
            || table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column.index()))
            || Plans.getExprs(block).stream()
                .anyMatch(
                    expr -> Exprs.isJoinCondition(expr) && Exprs.contains(expr, column::equals));
      }
    }
    return true;
  }
}
