package dev.relmatch.sql.canonical.rule.subquery;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Expr.Scalar;
import dev.relmatch.sql.plan.Expr.Some;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Select;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns IN, and other comparisons with SOME, into EXISTS.
 *
 * <pre>
 * WHERE plant_id NOT IN (SELECT plant_id FROM harvest)
 * WHERE NOT EXISTS (SELECT 1 FROM harvest WHERE harvest.plant_id = plant.plant_id)
 * </pre>
 *
 * <p>IN can be NULL and EXISTS cannot, so the test must be a filter or neither side may be NULL.
 * For a proof, any other NOT IN becomes a NOT EXISTS in which a NULL on either side counts as a
 * match.
 */
public final class TurnInIntoExists implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (expr instanceof Some some) {
      if (some.operands().size() == 1 && isSingleValued(some, context)) {
        return Exprs.createPredicate(
            some.comparison(), some.operands().getFirst(), new Scalar(some.plan()));
      }
      return (context.inFilter() || context.facts().isNonNull(some)) && isMovable(some, context)
          ? toExists(some, false, context)
          : null;
    }
    return Logic.getNotOperand(expr) instanceof Some some
            && context.inFilter()
            && context.getSession().isForProof()
            && isMovable(some, context)
        ? Exprs.createNot(toExists(some, true, context))
        : null;
  }

  private static boolean isMovable(Some some, ExprRuleContext context) {
    return some.operands().stream()
        .allMatch(value ->
            !PlanTrees.hasAggregateOrWindow(value)
                && DeterminismEvaluator.isDeterministic(value, context.getSession()));
  }

  private static boolean isSingleValued(Some some, ExprRuleContext context) {
    return some.plan() instanceof Select select
        && (QueryBlocks.returnsExactlyOneRow(select)
            || (context.inFilter() && PlanTrees.isInteger(select.limit(), 1)));
  }

  private static Expr toExists(Some some, boolean nullMatches, ExprRuleContext context) {
    Select rows =
        some.plan() instanceof Select select && QueryBlocks.isSelectProjectJoin(select)
            ? select
            : QueryBlocks.createSelectAll(some.plan(), context.getSession());
    List<Expr> matches = new ArrayList<>();
    for (int index = 0; index < some.operands().size(); index++) {
      Expr comparison =
          Exprs.createPredicate(
              some.comparison(), some.operands().get(index), rows.outputs().get(index));
      matches.add(nullMatches ? Logic.createIsNotTrue(Logic.negate(comparison)) : comparison);
    }
    return new Exists(QueryBlocks.addFilter(rows, matches).withOutputs(QueryBlocks.NO_OUTPUTS));
  }
}
