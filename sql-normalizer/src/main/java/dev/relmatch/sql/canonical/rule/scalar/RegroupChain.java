package dev.relmatch.sql.canonical.rule.scalar;

import com.google.common.collect.Lists;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reassociates a chain of integer sums, integer products or concatenations canonically.
 *
 * <pre>
 * SELECT height + (bed_id + plant_id)
 * SELECT plant_id + height + bed_id
 * </pre>
 *
 * <p>These operators are associative, and are NULL if any operand is. Floating-point operands are
 * excluded because of rounding.
 */
public final class RegroupChain implements ExprRule {
  private static final int MAX_OPERANDS = 32;

  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call)
        || (call.op() != Op.ADD && call.op() != Op.MULTIPLY && call.op() != Op.CONCAT)) {
      return null;
    }
    List<Expr> operands = new ArrayList<>(Exprs.flattenOperands(call.op(), call));
    if (operands.size() < 3 || operands.size() > MAX_OPERANDS) {
      return null;
    }
    if (call.op() != Op.CONCAT) {
      if (!operands.stream().allMatch(operand -> operand.type().isIntegral())) {
        return null;
      }
      operands.sort(context.getOrder());
    }
    // Associates to the right, so that constants become operands of one call and are folded.
    Expr chain = operands.getLast();
    for (Expr operand : Lists.reverse(operands.subList(0, operands.size() - 1))) {
      chain =
          context
              .getOrder()
              .sortOperands(new Call(call.op(), "", List.of(operand, chain), call.type()));
    }
    return context.getOrder().areEqual(chain, call) ? null : chain;
  }
}
