package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.RealArithmetic;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Converts the integer zero in a sum of reals to a real, where the type is unobservable.
 *
 * <pre>
 * SELECT SUM(CASE WHEN area > 8 THEN 1.0 ELSE 0 END) / COUNT(*)
 * SELECT SUM(CASE WHEN area > 8 THEN 1.0 ELSE 0.0 END) / COUNT(*)
 * </pre>
 *
 * <p>The sums differ only as 0 does from 0.0. That stays so through products and as a dividend, and
 * ends at a cast to a real or in a result that is only compared.
 */
public final class UnifyZeroOfRealSum implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (select.grouping() == null || !context.getSession().getSemantics().isDynamicallyTyped()) {
      return null;
    }
    List<Expr> outputs =
        Exprs.map(select.outputs(), output -> unifyZeros(output, context.comparedOnly()));
    return context.getOrder().areEqual(outputs, select.outputs())
        ? null
        : select.withOutputs(outputs);
  }

  private static Expr unifyZeros(Expr expr, boolean zeroTypeIgnored) {
    if (expr instanceof Aggregate sum) {
      return zeroTypeIgnored ? withRealZero(sum) : sum;
    }
    if (!(expr instanceof Call call)) {
      return expr;
    }
    boolean isReal =
        RealArithmetic.isArithmetic(call) || (call.op() == Op.CAST && call.type().isReal());
    List<Expr> operands = new ArrayList<>();
    for (Expr operand : call.operands()) {
      boolean isFactor = call.op() == Op.MULTIPLY || (call.op() == Op.DIVIDE && operands.isEmpty());
      operands.add(unifyZeros(operand, isReal || (zeroTypeIgnored && isFactor)));
    }
    Call unified = call.withOperands(operands, call.type());
    return RealArithmetic.isArithmetic(unified)
        ? new Call(call.op(), "", operands, Type.REAL)
        : unified;
  }

  private static Expr withRealZero(Aggregate sum) {
    if (sum.function().equals(CoreFunctions.SUM)
        && FunctionProperties.isSimple(sum)
        && sum.operands().getFirst() instanceof Call caseCall
        && caseCall.op() == Op.CASE
        && caseCall.operands().size() == 3
        && caseCall.getOperand(1).type().isReal()
        && PlanTrees.isInteger(caseCall.getOperand(2), 0)) {
      Expr value =
          Logic.createCase(
              caseCall.getOperand(0), caseCall.getOperand(1), Literal.of(0.0), Type.REAL);
      return new Aggregate(
          CoreFunctions.SUM, List.of(value), sum.distinct(), sum.filter(), List.of(), Type.REAL);
    }
    return sum;
  }
}
