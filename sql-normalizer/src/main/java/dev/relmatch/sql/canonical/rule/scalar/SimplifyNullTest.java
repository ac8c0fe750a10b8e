package dev.relmatch.sql.canonical.rule.scalar;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import org.jspecify.annotations.Nullable;

/**
 * Turns IS, and IS NULL of a computed value, into plain comparisons and tests of columns.
 *
 * <pre>
 * WHERE colour IS NOT 'red'
 * WHERE colour &lt;> 'red' OR colour IS NULL
 * </pre>
 *
 * <p>IS differs from {@code =} only on NULL, so one operand must be provably non-null. A computed
 * value must be NULL exactly when one of its operands is, which excludes division.
 */
public final class SimplifyNullTest implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call)) {
      return null;
    }
    return switch (call.op()) {
      case IS_NULL -> simplifyIsNull(call.getOperand(0), context);
      case IS -> simplifyIs(call.getOperand(0), call.getOperand(1), context);
      case NOT ->
          call.getOperand(0) instanceof Call comparison && comparison.op() == Op.IS
              ? simplifyIsNot(comparison.getOperand(0), comparison.getOperand(1), context)
              : null;
      case EQ, NE -> simplifyBooleanComparison(call);
      default -> null;
    };
  }

  private static @Nullable Expr simplifyIsNull(Expr operand, ExprRuleContext context) {
    if (!(operand instanceof Call call)) {
      return null;
    }
    if (call.op() == Op.COALESCE) {
      return Exprs.createAnd(Exprs.map(call.operands(), Logic::createIsNull));
    }
    return FunctionProperties.isStrict(call)
            && FunctionProperties.isTotal(call, context.getSemantics())
        ? Exprs.createOr(Exprs.map(call.operands(), Logic::createIsNull))
        : null;
  }

  private static @Nullable Expr simplifyIs(Expr left, Expr right, ExprRuleContext context) {
    if (PlanTrees.isNull(right)) {
      return Logic.createIsNull(left);
    }
    if (PlanTrees.isInteger(right, 1)
        && (Exprs.isCallOf(left, Op.AND) || Exprs.isCallOf(left, Op.OR))) {
      return Exprs.mapChildren(
          left, operand -> Exprs.createPredicate(Op.IS, operand, Literal.TRUE));
    }
    PredicateContext predicates = context.facts();
    boolean reducesToEquality =
        context.inFilter()
            ? predicates.isNonNull(right) || predicates.isNonNull(left)
            : predicates.isNonNull(right) && predicates.isNonNull(left);
    return reducesToEquality ? Logic.createEquals(left, right) : null;
  }

  private static @Nullable Expr simplifyIsNot(Expr left, Expr right, ExprRuleContext context) {
    boolean rightIsNonNull = context.facts().isNonNull(right);
    Expr nullable = rightIsNonNull ? left : right;
    return (rightIsNonNull || context.facts().isNonNull(left))
            && DeterminismEvaluator.isDeterministic(nullable, context.getSession())
        ? Logic.createOr(
            Exprs.createPredicate(Op.NE, left, right),
            Logic.createIsNull(PlanTrees.copyWithFreshIds(nullable, context.getSession())))
        : null;
  }

  private static @Nullable Expr simplifyBooleanComparison(Call call) {
    Expr condition = call.getOperand(0);
    boolean comparesWithTrue = PlanTrees.isInteger(call.getOperand(1), 1);
    if (!condition.type().isBoolean()
        || !(comparesWithTrue || PlanTrees.isInteger(call.getOperand(1), 0))) {
      return null;
    }
    return comparesWithTrue == (call.op() == Op.EQ) ? condition : Exprs.createNot(condition);
  }
}
