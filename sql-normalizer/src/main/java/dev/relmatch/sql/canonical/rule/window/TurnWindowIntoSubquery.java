package dev.relmatch.sql.canonical.rule.window;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Scalar;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Select;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns an aggregate over a whole partition into a subquery over the same rows.
 *
 * <pre>
 * SELECT area * 100 / SUM(area) OVER () FROM bed
 * SELECT area * 100 / (SELECT SUM(area) FROM bed) FROM bed
 * </pre>
 *
 * <p>The subquery copies the block's FROM, WHERE, GROUP BY and HAVING, which must be deterministic.
 * Partition keys are matched with IS, as NULL keys form a partition.
 */
public final class TurnWindowIntoSubquery implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    Window call = WindowFunctions.findPartitionAggregate(QueryBlocks.getResultExprs(select));
    if (call == null
        || QueryBlocks.hasGroupingSets(select)
        || call.partition().stream().anyMatch(PlanTrees::hasAggregateOrWindow)) {
      return null;
    }
    NormalizationContext session = context.getSession();
    List<Expr> windowInputs =
        PlanTrees.concat(
            call.partition(), PlanTrees.concat(call.operands(), List.of(call.filter())));
    Select rows =
        select
            .withOutputs(windowInputs)
            .withDistinct(false)
            .withOrder(List.of())
            .withLimitOffset(null, null);
    if (!DeterminismEvaluator.isDeterministic(rows, session)
        || DeterminismEvaluator.hasBareColumn(select, context.deriveRowFacts(select))) {
      return null;
    }
    Select partitionRows =
        QueryBlocks.createSelectAll(PlanTrees.copyWithFreshIds(rows, session), session);
    List<Expr> columns = partitionRows.outputs();
    int filterIndex = columns.size() - 1;
    Expr aggregate =
        new Aggregate(
            call.function(),
            columns.subList(call.partition().size(), filterIndex),
            call.distinct(),
            columns.get(filterIndex),
            List.of(),
            call.type());
    Expr scalar =
        new Scalar(
            QueryBlocks.filterByOutputs(partitionRows, call.partition())
                .withOutputs(List.of(aggregate))
                .withGrouping(Grouping.of(List.of())));
    return QueryBlocks.mapResults(
        select,
        result ->
            PlanTrees.replaceOutermost(
                result,
                node ->
                    context.getOrder().areEqual(node, call)
                        ? PlanTrees.copyWithFreshIds(scalar, session)
                        : null));
  }
}
