package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import org.jspecify.annotations.Nullable;

/**
 * Turns the row count minus a filtered count into a count of the complement.
 *
 * <pre>
 * SELECT COUNT(*) - COUNT(*) FILTER (WHERE height > 5)
 * SELECT COUNT(*) FILTER (WHERE height &lt;= 5 OR height IS NULL)
 * </pre>
 *
 * <p>The complement is the rows on which the filter is false or NULL. Without rows both are 0.
 */
public final class SubtractCounts implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    return expr instanceof Call call
            && call.op() == Op.SUBTRACT
            && context
                .getOrder()
                .areEqual(call.getOperand(0), QueryBlocks.createCount(Literal.TRUE))
            && call.getOperand(1) instanceof Aggregate filteredCount
            && context
                .getOrder()
                .areEqual(filteredCount, QueryBlocks.createCount(filteredCount.filter()))
        ? QueryBlocks.createCount(Logic.createIsNotTrue(filteredCount.filter()))
        : null;
  }
}
