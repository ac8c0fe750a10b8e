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
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Flattens AND and OR, and drops their constant, repeated and absorbed operands.
 *
 * <pre>
 * WHERE height > 10 OR (height > 10 AND colour = 'red') OR 0
 * WHERE height > 10
 * </pre>
 *
 * <p>These laws hold in three-valued logic. NULL counts as FALSE only in a filter, and {@code p OR
 * NOT p} as TRUE only where {@code p} is never NULL.
 */
public final class SimplifyLogic implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call) || (call.op() != Op.AND && call.op() != Op.OR)) {
      return null;
    }
    boolean isConjunction = call.op() == Op.AND;
    List<Expr> flattened = Exprs.flattenOperands(call.op(), call);
    Set<Expr> seen = new TreeSet<>(context.getOrder());
    List<Expr> retained = new ArrayList<>();
    for (Expr original : flattened) {
      Expr operand = context.inFilter() && PlanTrees.isNull(original) ? Literal.FALSE : original;
      if (PlanTrees.isInteger(operand, isConjunction ? 0 : 1)) {
        return Logic.toLiteral(!isConjunction);
      }
      if (!PlanTrees.isInteger(operand, isConjunction ? 1 : 0)
          && (!DeterminismEvaluator.isDeterministic(operand, context.getSession())
              || seen.add(operand))) {
        retained.add(operand);
      }
    }
    for (Expr operand : isConjunction ? List.<Expr>of() : seen) {
      if (seen.contains(Logic.negate(operand)) && context.facts().isNonNull(operand)) {
        return Literal.TRUE;
      }
    }
    Op dual = isConjunction ? Op.OR : Op.AND;
    retained.removeIf(operand ->
        Exprs.isCallOf(operand, dual)
            && Exprs.getChildren(operand).stream().anyMatch(seen::contains));
    if (retained.size() == call.operands().size() && retained.size() == flattened.size()) {
      return null;
    }
    return isConjunction ? Exprs.createAnd(retained) : Exprs.createOr(retained);
  }
}
