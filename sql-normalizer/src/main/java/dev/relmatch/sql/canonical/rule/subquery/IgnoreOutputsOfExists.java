package dev.relmatch.sql.canonical.rule.subquery;

import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.canonical.rule.RequiredSemantics;
import dev.relmatch.sql.plan.Select;
import org.jspecify.annotations.Nullable;

/**
 * Drops the outputs of a block that is only tested for existence.
 *
 * <pre>
 * EXISTS (SELECT DISTINCT species FROM plant)
 * EXISTS (SELECT 1 FROM plant)
 * </pre>
 *
 * <p>A row of NULLs exists too. With an OFFSET the number of rows matters, so nothing changes.
 */
public final class IgnoreOutputsOfExists implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    return context.requiredSemantics() == RequiredSemantics.EXISTENCE
            && !select.hasLimitOrOffset()
            && (select.distinct()
                || !context.getOrder().areEqual(select.outputs(), QueryBlocks.NO_OUTPUTS))
        ? select.withOutputs(QueryBlocks.NO_OUTPUTS).withDistinct(false)
        : null;
  }
}
