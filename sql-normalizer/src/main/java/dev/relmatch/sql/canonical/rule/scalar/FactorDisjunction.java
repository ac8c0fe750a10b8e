package dev.relmatch.sql.canonical.rule.scalar;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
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
 * Factors the conjuncts common to all disjuncts out of an OR.
 *
 * <pre>
 * WHERE (area > 5 AND zone = 'north') OR (area > 5 AND label = 'a')
 * WHERE area > 5 AND (zone = 'north' OR label = 'a')
 * </pre>
 *
 * <p>AND distributes over OR in three-valued logic.
 */
public final class FactorDisjunction implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call)
        || call.op() != Op.OR
        || !Exprs.isCallOf(call.getOperand(0), Op.AND)) {
      return null;
    }
    StructuralOrder order = context.getOrder();
    List<Expr> commonConjuncts = new ArrayList<>(Exprs.splitConjuncts(call.getOperand(0)));
    for (Expr disjunct : call.operands()) {
      List<Expr> conjuncts = Exprs.splitConjuncts(disjunct);
      commonConjuncts.removeIf(conjunct -> order.indexOf(conjuncts, conjunct) < 0);
    }
    commonConjuncts.removeIf(
        conjunct -> !DeterminismEvaluator.isDeterministic(conjunct, context.getSession()));
    if (commonConjuncts.isEmpty()) {
      return null;
    }
    List<Expr> residuals = new ArrayList<>();
    for (Expr disjunct : call.operands()) {
      List<Expr> residual = new ArrayList<>(Exprs.splitConjuncts(disjunct));
      residual.removeIf(conjunct -> order.indexOf(commonConjuncts, conjunct) >= 0);
      residuals.add(Exprs.createAnd(residual));
    }
    commonConjuncts.add(Exprs.createOr(residuals));
    return Exprs.createAnd(commonConjuncts);
  }
}
