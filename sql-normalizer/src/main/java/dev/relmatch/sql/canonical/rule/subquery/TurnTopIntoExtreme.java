package dev.relmatch.sql.canonical.rule.subquery;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Nullability;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Scalar;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a scalar subquery that takes the first of its sorted values into MIN or MAX.
 *
 * <pre>
 * (SELECT height FROM plant ORDER BY height DESC LIMIT 1)
 * (SELECT MAX(height) FROM plant)
 * </pre>
 *
 * <p>NULLs must sort last or not occur. An empty scalar subquery evaluates to NULL, as does MIN or
 * MAX of empty input; tied rows have the same value.
 */
public final class TurnTopIntoExtreme implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Scalar scalar)
        || !(scalar.plan() instanceof Select select)
        || !PlanTrees.isInteger(select.limit(), 1)
        || select.order().isEmpty()) {
      return null;
    }
    SortKey key = select.order().getFirst();
    Select values = select.withOrder(List.of()).withLimitOffset(null, null);
    PredicateContext rowPredicates = context.facts().deriveRowFacts(select);
    if (!context.getOrder().areEqual(key.expr(), select.outputs().getFirst())
        || Exprs.isCallOf(key.expr(), Op.COLLATE)
        || DeterminismEvaluator.hasBareColumn(select, rowPredicates)
        || (key.nullsFirst() && !Nullability.isNonNull(values, 0, context.getSession()))) {
      return null;
    }
    if (select.offset() == null) {
      return createExtremeSubquery(QueryBlocks.createSelectAll(values, context.getSession()), key);
    }
    if (!PlanTrees.isInteger(select.offset(), 1)
        || !UniqueKeys.isUnique(values, values.outputs(), rowPredicates)
        || !DeterminismEvaluator.isDeterministic(values, context.getSession())) {
      return null;
    }
    Select candidates = QueryBlocks.createSelectAll(values, context.getSession());
    Expr extreme =
        createExtremeSubquery(
            QueryBlocks.createSelectAll(
                PlanTrees.copyWithFreshIds(values, context.getSession()), context.getSession()),
            key);
    Expr sortsAfterExtreme =
        Exprs.createPredicate(
            key.descending() ? Op.LT : Op.GT, candidates.outputs().getFirst(), extreme);
    return createExtremeSubquery(
        QueryBlocks.addFilter(candidates, List.of(sortsAfterExtreme)), key);
  }

  private static Expr createExtremeSubquery(Select values, SortKey key) {
    return new Scalar(
        QueryBlocks.createMinMax(values, values.outputs().getFirst(), key.descending()));
  }
}
