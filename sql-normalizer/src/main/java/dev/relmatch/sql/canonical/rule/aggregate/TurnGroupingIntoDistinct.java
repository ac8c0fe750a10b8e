package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.DependencyClosure;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Select;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a GROUP BY without aggregates by DISTINCT, or by nothing.
 *
 * <pre>
 * SELECT zone FROM bed GROUP BY zone
 * SELECT DISTINCT zone FROM bed
 * </pre>
 *
 * <p>Both treat NULLs as equal and give nothing for no rows. The keys must determine the outputs.
 * Unless the outputs determine the keys too, groups must be single rows or duplicates must not
 * matter.
 */
public final class TurnGroupingIntoDistinct implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    List<Expr> keys = QueryBlocks.getGroupKeys(select);
    if (keys.isEmpty()
        || !select.having().isEmpty()
        || !QueryBlocks.getAggregates(select).isEmpty()
        || QueryBlocks.hasWindow(select)) {
      return null;
    }
    DependencyClosure closure = context.computeClosure(select, keys);
    Select ungrouped = select.withGrouping(null);
    if (closure.determinesAllRows()) {
      return ungrouped;
    }
    if (!closure.determinesAll(select.outputs())) {
      return null;
    }
    if (context.computeClosure(select, select.outputs()).determinesAll(keys)) {
      return ungrouped.withDistinct(true);
    }
    return (select.distinct() || !context.observesDuplicateResults(select))
            && closure.determinesAll(QueryBlocks.getSortExprs(select))
        ? ungrouped
        : null;
  }
}
