package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a sum of ones and zeros into a count.
 *
 * <pre>
 * SELECT SUM(CASE WHEN area > 8 THEN 1 ELSE 0 END) FROM bed GROUP BY zone
 * SELECT COUNT(*) FILTER (WHERE area > 8) FROM bed GROUP BY zone
 * </pre>
 *
 * <p>The two differ only on no rows, where the sum is NULL and the count 0. So the group must have
 * a row, or COALESCE must make the sum 0, or the sum must be part of a division that is NULL on no
 * rows either way.
 */
public final class CountInsteadOfSum implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (expr instanceof Aggregate call) {
      return context.facts().isGroupNonEmpty() && PlanTrees.isInteger(call.filter(), 1)
          ? toCount(call, context)
          : withCaseOperand(call, context);
    }
    if (!(expr instanceof Call call)) {
      return null;
    }
    if (call.op() == Op.COALESCE
        && call.operands().size() == 2
        && PlanTrees.isInteger(call.getOperand(1), 0)
        && call.type().isIntegral()) {
      return toCount(call.getOperand(0), context);
    }
    if (call.op() != Op.DIVIDE
        || !context.getSemantics().returnsNullOnDivisionByZero()
        || !isZeroOrNullOnEmptyInput(call.getOperand(1))) {
      return null;
    }
    Expr rewritten =
        PlanTrees.replaceOutermost(
            call,
            node ->
                node instanceof Aggregate sum && PlanTrees.isInteger(sum.filter(), 1)
                    ? toCount(sum, context)
                    : node instanceof Window ? node : null);
    return context.getOrder().areEqual(rewritten, call) ? null : rewritten;
  }

  /** Whether the value is zero or NULL when the group has no rows. */
  private static boolean isZeroOrNullOnEmptyInput(Expr expr) {
    if (expr instanceof Call call) {
      return call.op() == Op.MULTIPLY
          ? call.operands().stream().anyMatch(CountInsteadOfSum::isZeroOrNullOnEmptyInput)
          : call.op() == Op.CAST
              && call.type().isNumeric()
              && isZeroOrNullOnEmptyInput(call.getOperand(0));
    }
    return expr instanceof Aggregate call && FunctionProperties.isSimple(call);
  }

  /** The count that equals the sum whenever a row passes the sum's filter. */
  private static @Nullable Expr toCount(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Aggregate sum) || !isSum(sum)) {
      return null;
    }
    Expr operand = sum.operands().getFirst();
    if (PlanTrees.isInteger(operand, 1)) {
      return QueryBlocks.createCount(sum.filter());
    }
    if (isNonNullCondition(operand, context)) {
      return QueryBlocks.createCount(Logic.createAnd(sum.filter(), operand));
    }
    if (!(operand instanceof Call caseCall)
        || caseCall.op() != Op.CASE
        || caseCall.operands().size() != 3) {
      return null;
    }
    Expr count = QueryBlocks.createCount(Logic.createAnd(sum.filter(), caseCall.getOperand(0)));
    Expr value = caseCall.getOperand(1);
    Expr elseValue = caseCall.getOperand(2);
    if (PlanTrees.isInteger(elseValue, 0)
        && value instanceof Literal
        && value.type().isIntegral()) {
      return PlanTrees.isNull(value)
          ? null
          : new Call(Op.MULTIPLY, "", List.of(count, value), Type.INTEGER);
    }
    if (PlanTrees.isInteger(value, 0) && PlanTrees.isInteger(elseValue, 1)) {
      return QueryBlocks.createCount(
          Logic.createAnd(sum.filter(), Logic.createIsNotTrue(caseCall.getOperand(0))));
    }
    return context.getSemantics().isDynamicallyTyped()
            && elseValue.equals(Literal.of(0.0))
            && (value.equals(Literal.of(1.0)) || value.equals(Literal.of(100.0)))
        ? new Call(Op.MULTIPLY, "", List.of(count, value), Type.REAL)
        : null;
  }

  /** Normalizes the boolean operand of a sum that cannot become a count to a CASE. */
  private static @Nullable Expr withCaseOperand(Aggregate sum, ExprRuleContext context) {
    return isSum(sum) && isNonNullCondition(sum.operands().getFirst(), context)
        ? QueryBlocks.withOperand(
            sum,
            Logic.createCase(sum.operands().getFirst(), Literal.of(1), Literal.of(0), Type.INTEGER))
        : null;
  }

  private static boolean isSum(Aggregate call) {
    return call.function().equals(CoreFunctions.SUM)
        && !call.distinct()
        && FunctionProperties.isSimple(call);
  }

  private static boolean isNonNullCondition(Expr expr, ExprRuleContext context) {
    return expr.type().isBoolean()
        && !(expr instanceof Literal)
        && context.facts().getGroupRowFacts().isNonNull(expr);
  }
}
