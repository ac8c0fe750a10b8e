package dev.relmatch.sql.canonical.rule.order;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import org.jspecify.annotations.Nullable;

/**
 * Selects the top row instead of the group that contains it.
 *
 * <pre>
 * SELECT zone FROM bed GROUP BY zone ORDER BY MAX(area) DESC LIMIT 1
 * SELECT zone FROM bed ORDER BY area DESC LIMIT 1
 * </pre>
 *
 * <p>The extreme is the only aggregate and the only sort key, so the tied groups are those of the
 * tied rows. NULLs must sort last or not occur.
 */
public final class UngroupTopGroup implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (!QueryBlocks.isTopOne(select)
        || QueryBlocks.getGroupKeys(select).isEmpty()
        || !select.having().isEmpty()
        || QueryBlocks.hasWindow(select)
        || !(select.order().getFirst().expr() instanceof Aggregate extreme)) {
      return null;
    }
    SortKey key = select.order().getFirst();
    PredicateContext rowPredicates = context.deriveRowFacts(select);
    return FunctionProperties.isMinMax(extreme)
            && extreme.function().equals(key.descending() ? CoreFunctions.MAX : CoreFunctions.MIN)
            && PlanTrees.isInteger(extreme.filter(), 1)
            && QueryBlocks.getAggregates(select).stream()
                .allMatch(call -> context.getOrder().areEqual(call, extreme))
            && DeterminismEvaluator.isDeterministic(extreme, context.getSession())
            && (!key.nullsFirst() || rowPredicates.isNonNull(extreme.operands().getFirst()))
            && (context.getSession().getSemantics().readsBareColumnsFromMinMaxRow()
                || !DeterminismEvaluator.hasBareColumn(select, rowPredicates))
            && !select.distinct()
            && !Exprs.isCallOf(extreme.operands().getFirst(), Op.COLLATE)
        ? QueryBlocks.replaceAggregates(select, call -> call.operands().getFirst())
            .withGrouping(null)
        : null;
  }
}
