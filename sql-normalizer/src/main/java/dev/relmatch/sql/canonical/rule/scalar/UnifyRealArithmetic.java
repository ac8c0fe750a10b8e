package dev.relmatch.sql.canonical.rule.scalar;

import dev.relmatch.sql.canonical.metadata.RealArithmetic;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Canonicalizes the idioms that force floating-point arithmetic.
 *
 * <pre>
 * SELECT height * 1.0 / plant_id, CAST(height AS REAL) * 100
 * SELECT CAST(height AS REAL) / plant_id, height * 100.0
 * </pre>
 *
 * <p>If one operand is a real, the engine converts the other as a cast would, so one real operand
 * is sufficient. Nothing is reassociated, so rounding is unchanged.
 */
public final class UnifyRealArithmetic implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call)
        || !RealArithmetic.isArithmetic(call)
        || !context.getSemantics().isDynamicallyTyped()) {
      return null;
    }
    Expr left = RealArithmetic.unwrapCast(call.getOperand(0));
    Expr right = RealArithmetic.unwrapCast(call.getOperand(1));
    boolean multiplicative = call.op() == Op.MULTIPLY || call.op() == Op.DIVIDE;
    if (right instanceof Literal literal
        && Objects.equals(literal.value(), multiplicative ? 1.0 : 0.0)) {
      return RealArithmetic.castToReal(left);
    }
    if (!left.type().isReal() && !right.type().isReal()) {
      boolean commutes = call.op() == Op.ADD || call.op() == Op.MULTIPLY;
      if (commutes && context.getOrder().compare(left, right) > 0) {
        right = RealArithmetic.castToReal(right);
      } else {
        left = RealArithmetic.castToReal(left);
      }
    }
    Expr unified =
        context.getOrder().sortOperands(new Call(call.op(), "", List.of(left, right), Type.REAL));
    return context.getOrder().areEqual(unified, call) ? null : unified;
  }
}
