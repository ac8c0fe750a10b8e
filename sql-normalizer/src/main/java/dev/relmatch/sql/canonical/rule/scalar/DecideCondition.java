package dev.relmatch.sql.canonical.rule.scalar;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.DomainAnalyzer;
import dev.relmatch.sql.canonical.metadata.Implication;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.Restriction;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a predicate whose value is implied by the schema and the enclosing conditions.
 *
 * <pre>
 * WHERE height > 40 AND height > 10 AND species IS NOT NULL
 * WHERE height > 40
 * </pre>
 *
 * <p>A predicate becomes TRUE or FALSE only where it cannot be NULL. In a filter, one that is never
 * true becomes FALSE, and one that is true of every value becomes IS NOT NULL. A CHECK accepts
 * NULL, so it constrains only non-null values.
 */
public final class DecideCondition implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!expr.type().isBoolean() || Exprs.isCallOf(expr, Op.AND) || Exprs.isCallOf(expr, Op.NOT)) {
      return null;
    }
    PredicateContext predicates = context.facts();
    if (isTriviallyUndecidable(expr, predicates)) {
      return null;
    }
    if (predicates.impliesCondition(expr)) {
      return Literal.TRUE;
    }
    if (context.inFilter()
        ? Implication.isNeverTrue(expr, predicates)
        : predicates.impliesCondition(Logic.negate(expr))) {
      return Literal.FALSE;
    }
    if (!context.inFilter() || !(expr instanceof Call call)) {
      return null;
    }
    if (call.op() == Op.EQ || call.op() == Op.LE || call.op() == Op.GE) {
      Expr left = call.getOperand(0);
      if (context.getOrder().areEqual(left, call.getOperand(1))
          && DeterminismEvaluator.isDeterministic(left, context.getSession())) {
        return Logic.createIsNotNull(left);
      }
    }
    Restriction restriction = Restriction.of(call, context.getSession());
    return restriction != null
            && DomainAnalyzer.isContainedIn(restriction.term(), restriction.values(), predicates)
        ? Logic.createIsNotNull(restriction.term())
        : null;
  }

  /**
   * Fast path: whether {@code expr} compares a column that no CHECK or assumed predicate
   * constrains.
   */
  private static boolean isTriviallyUndecidable(Expr expr, PredicateContext predicates) {
    if (!(expr instanceof Call call) || !call.op().isComparison()) {
      return false;
    }
    Expr left = call.getOperand(0);
    Expr right = call.getOperand(1);
    if (right instanceof Literal) {
      return isUnconstrained(left, predicates);
    }
    return left instanceof ColumnRef
        && right instanceof ColumnRef
        && !predicates.getSession().getOrder().areEqual(left, right)
        && (isUnconstrained(left, predicates) || isUnconstrained(right, predicates));
  }

  private static boolean isUnconstrained(Expr expr, PredicateContext predicates) {
    Source source =
        expr instanceof ColumnRef column ? predicates.findSource(column.source()) : null;
    return source != null
        && source.plan() instanceof Scan scan
        && scan.table().checks().isEmpty()
        && !referencesColumn(predicates.getAssumptions(), (ColumnRef) expr);
  }

  private static boolean referencesColumn(List<Expr> exprs, ColumnRef column) {
    for (Expr expr : exprs) {
      if (expr instanceof ColumnRef other
          ? other.source() == column.source() && other.index() == column.index()
          : referencesColumn(Exprs.getChildren(expr), column)) {
        return true;
      }
    }
    return false;
  }
}
