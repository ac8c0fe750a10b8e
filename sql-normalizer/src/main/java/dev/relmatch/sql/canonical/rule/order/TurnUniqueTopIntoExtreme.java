package dev.relmatch.sql.canonical.rule.order;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Scalar;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns LIMIT 1 over a unique sort key into an equality with the key's MIN or MAX.
 *
 * <pre>
 * SELECT zone FROM bed ORDER BY label DESC LIMIT 1
 * SELECT zone FROM bed WHERE label = (SELECT MAX(label) FROM bed)
 * </pre>
 *
 * <p>The key is never NULL and determines the row, so exactly one row has the extreme. Both forms
 * are empty on empty input.
 */
public final class TurnUniqueTopIntoExtreme implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (!QueryBlocks.isTopOne(select)
        || select.grouping() != null
        || select.distinct()
        || QueryBlocks.hasWindow(select)) {
      return null;
    }
    SortKey key = select.order().getFirst();
    Select extreme = QueryBlocks.createMinMax(select, key.expr(), key.descending());
    if (!context.deriveRowFacts(select).isNonNull(key.expr())
        || !context.computeClosure(select, List.of(key.expr())).determinesAllRows()
        || !DeterminismEvaluator.isDeterministic(extreme, context.getSession())) {
      return null;
    }
    Expr equalsExtreme =
        Logic.createEquals(
            key.expr(), new Scalar(PlanTrees.copyWithFreshIds(extreme, context.getSession())));
    return QueryBlocks.addFilter(select, List.of(equalsExtreme))
        .withOrder(List.of())
        .withLimitOffset(null, null);
  }
}
