package dev.relmatch.sql.canonical.rule.scalar;

import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import org.jspecify.annotations.Nullable;

/**
 * Pushes NOT down to the predicates that have no complementary operator.
 *
 * <pre>
 * WHERE NOT (height > 10 OR colour = 'red')
 * WHERE height &lt;= 10 AND colour &lt;> 'red'
 * </pre>
 *
 * <p>De Morgan's laws hold in three-valued logic, and a comparison and its complement are NULL on
 * the same rows.
 */
public final class PushNegation implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    Expr operand = Logic.getNotOperand(expr);
    if (operand == null) {
      return null;
    }
    Expr negation = Logic.negate(operand);
    return Exprs.isCallOf(negation, Op.NOT) && !Exprs.isCallOf(operand, Op.NOT) ? null : negation;
  }
}
