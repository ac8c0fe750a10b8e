package dev.relmatch.sql.canonical.rule.scalar;

import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Op;
import org.jspecify.annotations.Nullable;

/**
 * Removes a cast or conversion that returns its operand unchanged.
 *
 * <pre>
 * SELECT CAST(height AS INTEGER)
 * SELECT height
 * </pre>
 *
 * <p>Values are assumed to have their column's type. The affinity that a cast applies to a
 * comparison is already explicit in the plan.
 */
public final class RemoveHarmlessCast implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call) || (call.op() != Op.CAST && call.op() != Op.COERCE)) {
      return null;
    }
    Expr operand = call.getOperand(0);
    boolean preservesValue =
        call.op() == Op.CAST
            ? context.getSemantics().isValuePreservingCast(call.name(), operand.type())
            : call.name().equals("text") ? operand.type().isText() : operand.type().isNumeric();
    return preservesValue ? operand : null;
  }
}
