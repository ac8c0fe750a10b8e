package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Exprs;
import org.jspecify.annotations.Nullable;

/**
 * Counts rows instead of values that are never NULL.
 *
 * <pre>
 * SELECT COUNT(species) FROM plant
 * SELECT COUNT(*) FROM plant
 * </pre>
 *
 * <p>A null-extended column may be NULL despite a NOT NULL constraint. For a proof, any other count
 * of values becomes a count of the rows on which the value is not NULL.
 */
public final class CountRows implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Aggregate call)
        || !FunctionProperties.isCount(call)
        || call.distinct()
        || call.operands().size() != 1) {
      return null;
    }
    Expr operand = call.operands().getFirst();
    if (context
        .facts()
        .getGroupRowFacts()
        .withAssumptions(Exprs.splitConjuncts(call.filter()))
        .isNonNull(operand)) {
      return QueryBlocks.createCount(call.filter());
    }
    return context.getSession().isForProof() && context.isSafeToEvaluate(operand)
        ? QueryBlocks.createCount(Logic.createAnd(call.filter(), Logic.createIsNotNull(operand)))
        : null;
  }
}
