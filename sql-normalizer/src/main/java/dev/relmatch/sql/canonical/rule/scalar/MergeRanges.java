package dev.relmatch.sql.canonical.rule.scalar;

import dev.relmatch.sql.canonical.metadata.DomainAnalyzer;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.Restriction;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.canonical.metadata.ValueSet;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Canonicalizes the comparisons of one term with constants.
 *
 * <pre>
 * WHERE height &lt; 30 OR height > 30
 * WHERE height &lt;> 30
 * </pre>
 *
 * <p>All of them are NULL exactly when the term is, so only the set of satisfying values matters. A
 * plan for display changes only if it has fewer comparisons. For a proof, integer bounds are also
 * tightened, so that {@code >= 30} is {@code > 29}, and values that a CHECK excludes are omitted.
 */
public final class MergeRanges implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call)) {
      return null;
    }
    if (call.op().isComparison()) {
      boolean alreadyCanonical =
          call.op() == Op.EQ && call.getOperand(0).type().hasSameFamily(call.getOperand(1).type());
      return context.getSession().isForProof() && !alreadyCanonical
          ? mergeConditions(Op.AND, List.of(call), context)
          : null;
    }
    if (call.op() != Op.AND && call.op() != Op.OR) {
      return null;
    }
    Map<Expr, List<Expr>> conditionsByTerm = new TreeMap<>(context.getOrder());
    List<Expr> operands = new ArrayList<>();
    for (Expr operand : call.operands()) {
      Restriction restriction = Restriction.of(operand, context.getSession());
      if (restriction == null) {
        operands.add(operand);
      } else {
        conditionsByTerm.computeIfAbsent(restriction.term(), _ -> new ArrayList<>()).add(operand);
      }
    }
    boolean changed = false;
    for (List<Expr> conditions : conditionsByTerm.values()) {
      Expr merged = conditions.size() > 1 ? mergeConditions(call.op(), conditions, context) : null;
      changed |= merged != null;
      operands.addAll(merged == null ? conditions : List.of(merged));
    }
    return !changed
        ? null
        : call.op() == Op.AND ? Exprs.createAnd(operands) : Exprs.createOr(operands);
  }

  private static @Nullable Expr mergeConditions(
      Op connective, List<Expr> conditions, ExprRuleContext context) {
    Expr original = connective == Op.AND ? Exprs.createAnd(conditions) : Exprs.createOr(conditions);
    Expr merged = normalizeCondition(original, context);
    if (merged == null) {
      return null;
    }
    if (!context.getSession().isForProof()) {
      return countComparisons(merged) < countComparisons(original) ? merged : null;
    }
    // Normalizes each comparison as if it were standalone; otherwise the two rewrites would cycle.
    Expr canonical =
        PlanTrees.replaceOutermost(
            merged,
            node ->
                node instanceof Call comparison && comparison.op().isComparison()
                    ? normalizeComparison(comparison, context)
                    : null);
    StructuralOrder order = context.getOrder();
    return order.areEqual(
            Exprs.rewrite(canonical, order::sortOperands),
            Exprs.rewrite(original, order::sortOperands))
        ? null
        : canonical;
  }

  private static Expr normalizeComparison(Call comparison, ExprRuleContext context) {
    Expr normalized = normalizeCondition(comparison, context);
    return normalized == null ? comparison : normalized;
  }

  private static @Nullable Expr normalizeCondition(Expr condition, ExprRuleContext context) {
    Restriction restriction = Restriction.of(condition, context.getSession());
    if (restriction == null) {
      return null;
    }
    Expr term = restriction.term();
    boolean proving = context.getSession().isForProof();
    ValueSet domain = proving ? DomainAnalyzer.of(term, context.facts()) : null;
    domain = domain == null ? ValueSet.ALL : domain;
    ValueSet values = restriction.values().intersect(domain);
    if (values.isEmpty(term.type())) {
      return context.inFilter() ? Literal.FALSE : null;
    }
    if (domain.intersect(values.complement()).isEmpty(term.type())) {
      return context.inFilter() ? Logic.createIsNotNull(term) : null;
    }
    return values.toCondition(term, domain, proving && term.type().isIntegral());
  }

  private static int countComparisons(Expr expr) {
    if (!Exprs.isCallOf(expr, Op.AND) && !Exprs.isCallOf(expr, Op.OR)) {
      return 1;
    }
    int count = 0;
    for (Expr operand : Exprs.getChildren(expr)) {
      count += countComparisons(operand);
    }
    return count;
  }
}
