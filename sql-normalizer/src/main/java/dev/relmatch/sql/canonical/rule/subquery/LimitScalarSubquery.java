package dev.relmatch.sql.canonical.rule.subquery;

import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Scalar;
import dev.relmatch.sql.plan.Select;
import org.jspecify.annotations.Nullable;

/**
 * Adds an explicit LIMIT 1 to a scalar subquery in dialects that use its first row.
 *
 * <pre>
 * SELECT (SELECT label FROM bed ORDER BY area)
 * SELECT (SELECT label FROM bed ORDER BY area LIMIT 1)
 * </pre>
 *
 * <p>Both forms are NULL on empty input.
 */
public final class LimitScalarSubquery implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Scalar scalar)
        || !(scalar.plan() instanceof Select select)
        || !context.getSemantics().takesFirstRowOfScalarSubquery()
        || (select.limit() != null && !PlanTrees.isPositive(select.limit()))
        || UniqueKeys.isAtMostOneRow(select, context.facts())) {
      return null;
    }
    return new Scalar(select.withLimitOffset(Literal.of(1), select.offset()));
  }
}
