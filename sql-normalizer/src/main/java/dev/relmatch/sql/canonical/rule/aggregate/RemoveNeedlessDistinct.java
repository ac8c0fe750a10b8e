package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Select;
import org.jspecify.annotations.Nullable;

/**
 * Removes a DISTINCT over unique rows, or whose consumer ignores duplicates.
 *
 * <pre>
 * SELECT DISTINCT label, zone FROM bed
 * SELECT label, zone FROM bed
 * </pre>
 *
 * <p>A unique column that may be NULL can have duplicates. Before LIMIT 1 duplicates do not matter,
 * provided that the outputs determine the sort keys.
 */
public final class RemoveNeedlessDistinct implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (!select.distinct()) {
      return null;
    }
    Select nonDistinct = select.withDistinct(false);
    PredicateContext rowFacts = context.deriveRowFacts(select);
    if (!context.observesDuplicateResults(select)
        && (context.comparedOnly()
            || select.outputs().stream().allMatch(rowFacts::hasUniqueRepresentation))
        && !QueryBlocks.hasGroupingSets(select)
        && (select.order().isEmpty()
            || context
                .computeClosure(select, select.outputs())
                .determinesAll(QueryBlocks.getSortExprs(select)))) {
      return nonDistinct;
    }
    return UniqueKeys.isUnique(nonDistinct.withLimitOffset(null, null), select.outputs(), rowFacts)
        ? nonDistinct
        : null;
  }
}
