package dev.relmatch.sql.canonical.rule.scalar;

import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns a filter on a CASE or COALESCE into AND and OR.
 *
 * <pre>
 * WHERE CASE WHEN area > 5 THEN 'big' ELSE 'small' END = 'big'
 * WHERE area > 5
 * </pre>
 *
 * <p>A later branch applies where the earlier conditions are false or NULL. No expression that can
 * fail is moved out of the branch that guards it.
 */
public final class TurnCaseIntoLogic implements ExprRule {
  private static final int MAX_OPERANDS = 13;

  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call)) {
      return null;
    }
    Call conditional = call;
    UnaryOperator<Expr> predicateFactory = value -> value;
    if (call.op() == Op.IS_NULL
        || (call.op().isComparison() && call.getOperand(1) instanceof Literal)) {
      if (!(call.getOperand(0) instanceof Call tested)) {
        return null;
      }
      conditional = tested;
      predicateFactory =
          value ->
              new Call(
                  call.op(), "", PlanTrees.withElement(call.operands(), 0, value), Type.BOOLEAN);
    }
    List<Expr> branches = getBranches(conditional);
    if (branches.isEmpty()
        || branches.size() > MAX_OPERANDS
        || !(context.inFilter() || call.op() == Op.IS_NULL)
        || !context.isSafeToEvaluate(conditional)) {
      return null;
    }
    Expr formula = predicateFactory.apply(branches.getLast());
    for (int index = branches.size() - 3; index >= 0; index -= 2) {
      Expr condition = branches.get(index);
      Expr branchSelected =
          Exprs.createPredicate(
              Op.IS, PlanTrees.copyWithFreshIds(condition, context.getSession()), Literal.TRUE);
      formula =
          Logic.createOr(
              Logic.createAnd(branchSelected, predicateFactory.apply(branches.get(index + 1))),
              Logic.createAnd(Logic.createIsNotTrue(condition), formula));
    }
    return formula;
  }

  private static List<Expr> getBranches(Call call) {
    if (call.op() == Op.COALESCE && call.operands().size() == 2 && !PlanTrees.hasSubquery(call)) {
      return List.of(
          Logic.createIsNull(call.getOperand(0)), call.getOperand(1), call.getOperand(0));
    }
    return call.op() == Op.CASE ? call.operands() : List.of();
  }
}
