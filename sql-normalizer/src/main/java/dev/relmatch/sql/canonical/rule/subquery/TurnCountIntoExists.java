package dev.relmatch.sql.canonical.rule.subquery;

import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.Restriction;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Expr.Scalar;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Select;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a test of whether a count is zero into EXISTS.
 *
 * <pre>
 * WHERE (SELECT COUNT(*) FROM plant WHERE plant.bed_id = bed.bed_id) > 0
 * WHERE EXISTS (SELECT 1 FROM plant WHERE plant.bed_id = bed.bed_id)
 * </pre>
 *
 * <p>A count is never NULL, and the rows on which its operand is NULL are left out.
 */
public final class TurnCountIntoExists implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(Restriction.findTerm(expr) instanceof Scalar scalar)
        || !(scalar.plan() instanceof Select select)
        || !QueryBlocks.returnsExactlyOneRow(select)
        || !(select.outputs().getFirst() instanceof Aggregate count)
        || !FunctionProperties.isCount(count)) {
      return null;
    }
    Restriction restriction = Restriction.of(expr, context.getSession());
    if (restriction == null) {
      return null;
    }
    boolean acceptsZero = restriction.values().containsOnlyCount(0, Long.MAX_VALUE);
    if (!acceptsZero && !restriction.values().complement().containsOnlyCount(0, Long.MAX_VALUE)) {
      return null;
    }
    List<Expr> countConditions =
        PlanTrees.concat(
            Exprs.splitConjuncts(count.filter()),
            Exprs.map(count.operands(), Logic::createIsNotNull));
    Expr exists =
        new Exists(
            QueryBlocks.addFilter(
                Select.of(select.sources(), select.where(), QueryBlocks.NO_OUTPUTS),
                countConditions));
    return acceptsZero ? Exprs.createNot(exists) : exists;
  }
}
