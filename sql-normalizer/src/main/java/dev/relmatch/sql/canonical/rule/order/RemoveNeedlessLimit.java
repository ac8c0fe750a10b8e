package dev.relmatch.sql.canonical.rule.order;

import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.canonical.rule.RequiredSemantics;
import dev.relmatch.sql.plan.Select;
import org.jspecify.annotations.Nullable;

/**
 * Removes a LIMIT that does not affect the result.
 *
 * <pre>
 * SELECT MAX(grams) FROM harvest LIMIT 1
 * SELECT MAX(grams) FROM harvest
 * </pre>
 *
 * <p>The limit is at least 1 and there is no OFFSET, so a block of at most one row is unchanged,
 * and a non-empty block remains non-empty.
 */
public final class RemoveNeedlessLimit implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (PlanTrees.isInteger(select.offset(), 0)) {
      return select.withLimitOffset(select.limit(), null);
    }
    if (select.offset() != null || !PlanTrees.isPositive(select.limit())) {
      return null;
    }
    Select unlimited = select.withLimitOffset(null, null);
    return context.requiredSemantics() == RequiredSemantics.EXISTENCE
            || UniqueKeys.isAtMostOneRow(unlimited, context.outer())
        ? unlimited
        : null;
  }
}
