package dev.relmatch.sql.canonical.rule.scalar;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a selection of the first non-null value as one minimal COALESCE.
 *
 * <pre>
 * CASE WHEN colour IS NOT NULL THEN colour ELSE species END
 * COALESCE(colour, species)
 * </pre>
 *
 * <p>Operands after one that is never NULL are never reached.
 */
public final class SimplifyCoalesce implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call)) {
      return null;
    }
    if (call.op() == Op.CASE) {
      Expr coalesce = convertCaseToCoalesce(call, context);
      return coalesce == null && context.getSession().isForProof()
          ? convertNullGuard(call, context)
          : coalesce;
    }
    if (call.op() != Op.COALESCE) {
      return null;
    }
    if (call.operands().size() == 2
        && call.getOperand(0) instanceof Call caseCall
        && caseCall.op() == Op.CASE
        && caseCall.operands().size() == 3
        && PlanTrees.isNull(caseCall.getOperand(2))
        && context.facts().isNonNull(caseCall.getOperand(1))) {
      return Logic.createCase(
          caseCall.getOperand(0), caseCall.getOperand(1), call.getOperand(1), call.type());
    }
    List<Expr> flattened = Exprs.flattenOperands(Op.COALESCE, call);
    List<Expr> retained = new ArrayList<>();
    for (int index = 0; index < flattened.size(); index++) {
      Expr operand = flattened.get(index);
      if (!PlanTrees.isNull(operand)) {
        retained.add(operand);
      }
      if (index + 1 < flattened.size() && context.facts().isNonNull(operand)) {
        if (maySetScale(flattened.subList(index + 1, flattened.size()), context)) {
          return null;
        }
        break;
      }
    }
    if (retained.size() < 2) {
      return retained.isEmpty() ? Literal.NULL : retained.getFirst();
    }
    return context.getOrder().areEqual(retained, call.operands())
        ? null
        : new Call(Op.COALESCE, "", retained, call.type());
  }

  /** Whether an operand that is never reached may still decide the scale of a decimal result. */
  private static boolean maySetScale(List<Expr> unreachedOperands, ExprRuleContext context) {
    return !context.getSemantics().isDynamicallyTyped()
        && unreachedOperands.stream()
            .anyMatch(operand ->
                operand.type().isDecimal()
                    && !(operand instanceof Expr.Literal literal
                        && (!(literal.value() instanceof BigDecimal value) || value.scale() <= 0)));
  }

  private static @Nullable Expr convertCaseToCoalesce(Call call, ExprRuleContext context) {
    List<Expr> operands = call.operands();
    Expr notNullOperand = Logic.getIsNullOperand(Logic.getNotOperand(operands.get(0)));
    if (notNullOperand != null
        && isSameDeterministicExpr(notNullOperand, operands.get(1), context)) {
      Expr fallback =
          operands.size() == 3
              ? operands.get(2)
              : new Call(Op.CASE, "", operands.subList(2, operands.size()), call.type());
      return new Call(Op.COALESCE, "", List.of(notNullOperand, fallback), call.type());
    }
    Expr isNullOperand = Logic.getIsNullOperand(operands.get(0));
    return isNullOperand != null
            && operands.size() == 3
            && isSameDeterministicExpr(isNullOperand, operands.get(2), context)
        ? new Call(Op.COALESCE, "", List.of(isNullOperand, operands.get(1)), call.type())
        : null;
  }

  /** Converts a CASE that tests the operands of its strict value for NULL. */
  private static @Nullable Expr convertNullGuard(Call call, ExprRuleContext context) {
    if (call.operands().size() != 3) {
      return null;
    }
    boolean testsForNull =
        Exprs.isCallOf(Exprs.flattenOperands(Op.OR, call.getOperand(0)).getFirst(), Op.IS_NULL);
    List<Expr> guards =
        Exprs.splitConjuncts(testsForNull ? Logic.negate(call.getOperand(0)) : call.getOperand(0));
    Expr value = call.getOperand(testsForNull ? 2 : 1);
    Expr fallback = call.getOperand(testsForNull ? 1 : 2);
    for (Expr guard : guards) {
      Expr tested = Logic.getIsNullOperand(Logic.getNotOperand(guard));
      if (tested == null
          || !Logic.propagatesNull(value, node -> context.getOrder().areEqual(node, tested))) {
        return null;
      }
    }
    return context.isSafeToEvaluate(value)
            && context.facts().withAssumptions(guards).isNonNull(value)
        ? new Call(Op.COALESCE, "", List.of(value, fallback), call.type())
        : null;
  }

  private static boolean isSameDeterministicExpr(Expr tested, Expr value, ExprRuleContext context) {
    return context.getOrder().areEqual(tested, value)
        && DeterminismEvaluator.isDeterministic(value, context.getSession());
  }
}
