package dev.relmatch.sql.canonical.rule.scalar;

import dev.relmatch.sql.canonical.metadata.ExactNumbers;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import org.jspecify.annotations.Nullable;

/**
 * Moves integer constants to one side of a comparison.
 *
 * <pre>
 * WHERE height + 5 > 30
 * WHERE height > 25
 * </pre>
 *
 * <p>Integer addition is exact, and both forms are NULL on the same rows. Floating-point operands
 * are excluded because of rounding.
 */
public final class IsolateTerm implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call)
        || !call.op().isComparison()
        || !(call.getOperand(0) instanceof Call sum)
        || (sum.op() != Op.ADD && sum.op() != Op.SUBTRACT)
        || !sum.getOperand(0).type().isIntegral()
        || !sum.getOperand(1).type().isIntegral()) {
      return null;
    }
    Integer bound = toInt32Constant(call.getOperand(1));
    if (bound == null || ExactNumbers.mayBeUnsigned(sum, context.facts())) {
      return null;
    }
    Integer first = toInt32Constant(sum.getOperand(0));
    Integer second = toInt32Constant(sum.getOperand(1));
    if (second != null) {
      long offset = sum.op() == Op.ADD ? -(long) second : second;
      return Exprs.createPredicate(call.op(), sum.getOperand(0), Literal.of(bound + offset));
    }
    if (sum.op() == Op.ADD) {
      return null;
    }
    if (first != null) {
      return Exprs.createPredicate(
          call.op().getCommuted(), sum.getOperand(1), Literal.of((long) first - bound));
    }
    return bound == 0
        ? Exprs.createPredicate(call.op(), sum.getOperand(0), sum.getOperand(1))
        : null;
  }

  private static @Nullable Integer toInt32Constant(Expr expr) {
    return expr instanceof Literal literal
            && literal.value() instanceof Long value
            && value == value.intValue()
        ? value.intValue()
        : null;
  }
}
