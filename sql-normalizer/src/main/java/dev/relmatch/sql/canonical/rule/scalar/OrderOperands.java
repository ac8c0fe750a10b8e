package dev.relmatch.sql.canonical.rule.scalar;

import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the operands of AND, OR, comparisons, sums and products canonically.
 *
 * <pre>
 * WHERE 30 &lt; height AND 'red' = colour
 * WHERE colour = 'red' AND height > 30
 * </pre>
 *
 * <p>These operators commute, also with NULL. Sums and products are not reassociated, because of
 * floating-point rounding.
 */
public final class OrderOperands implements ExprRule {
  @Override
  @SuppressWarnings("ReferenceEquality") // sortOperands returns expr itself if sorted.
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    Expr sorted = context.getOrder().sortOperands(expr);
    return sorted == expr ? null : sorted;
  }
}
