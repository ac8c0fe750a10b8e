package dev.relmatch.sql.canonical.rule.set;

import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.canonical.rule.RequiredSemantics;
import dev.relmatch.sql.canonical.rule.SetRule;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import org.jspecify.annotations.Nullable;

/**
 * Moves the duplicate elimination of a UNION into inputs that a constant column tells apart.
 *
 * <pre>
 * SELECT 'bed', area FROM bed UNION SELECT 'plant', height FROM plant
 * SELECT DISTINCT 'bed', area FROM bed UNION ALL SELECT DISTINCT 'plant', height FROM plant
 * </pre>
 *
 * <p>Rows of different inputs differ in the tag, which is not NULL, so every duplicate is within
 * one input. The union must not convert values, which could merge them.
 */
public final class SplitTaggedUnion implements SetRule {

  @Override
  public @Nullable Plan apply(SetOperation set, PlanRuleContext context) {
    if (set.kind() != SetOperation.Kind.UNION
        || set.all()
        || context.requiredSemantics() != RequiredSemantics.BAG) {
      return null;
    }
    for (int column = 0; column < set.types().size(); column++) {
      if (UnionTags.isTagColumn(set, column) && UnionTags.preservesValues(set, context)) {
        return new SetOperation(
            set.kind(),
            true,
            Exprs.map(
                set.inputs(),
                input ->
                    QueryBlocks.createSelectAll(input, context.getSession()).withDistinct(true)));
      }
    }
    return null;
  }
}
