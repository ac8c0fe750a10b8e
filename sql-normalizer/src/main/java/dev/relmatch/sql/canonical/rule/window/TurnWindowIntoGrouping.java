package dev.relmatch.sql.canonical.rule.window;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Select;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns DISTINCT over whole-partition aggregates into GROUP BY.
 *
 * <pre>
 * SELECT DISTINCT zone, COUNT(*) OVER (PARTITION BY zone) FROM bed
 * SELECT DISTINCT zone, COUNT(*) FROM bed GROUP BY zone
 * </pre>
 *
 * <p>All windows have the same partition keys, which determine all other outputs, so each partition
 * yields one row. NULL keys form a partition as they form a group, and both forms are empty on
 * empty input.
 */
public final class TurnWindowIntoGrouping implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    Window firstWindow =
        select.distinct() && select.grouping() == null
            ? WindowFunctions.findPartitionAggregate(select.outputs())
            : null;
    if (firstWindow == null) {
      return null;
    }
    List<Expr> keys = firstWindow.partition();
    Select grouped =
        QueryBlocks.mapResults(
                select,
                result ->
                    PlanTrees.replaceOutermost(
                        result,
                        node ->
                            node instanceof Window call
                                    && WindowFunctions.isPartitionAggregate(call)
                                    && context.getOrder().areEqual(call.partition(), keys)
                                ? WindowFunctions.toAggregate(call)
                                : null))
            .withGrouping(Grouping.of(keys.isEmpty() ? List.of(Literal.NULL) : keys));
    return QueryBlocks.hasWindow(grouped)
            || DeterminismEvaluator.hasBareColumn(grouped, context.deriveRowFacts(grouped))
        ? null
        : grouped;
  }
}
