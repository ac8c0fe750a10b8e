package dev.relmatch.sql.canonical.rule.join;

import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes a left join that adds no values and no rows.
 *
 * <pre>
 * SELECT species FROM plant LEFT JOIN bed USING (bed_id)
 * SELECT species FROM plant
 * </pre>
 *
 * <p>A left join drops no row. It must match each row at most once, or duplicates must not matter.
 * One that never matches adds only NULLs.
 */
public final class RemoveUnusedLeftJoin implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (int index = 0; index < select.sources().size(); index++) {
      Source source = select.sources().get(index);
      if (source.join() != Join.LEFT || QueryBlocks.hasGroupingSets(select)) {
        continue;
      }
      if (context.getSession().isForProof()
          && (QueryBlocks.isEmpty(source.plan()) || QueryBlocks.isFalse(source.on()))) {
        return Joins.removeSource(select, source, PlanTrees.createNullSubstitution(source));
      }
      Select withoutSource = select.withSources(PlanTrees.withoutElement(select.sources(), index));
      if (!PlanTrees.referencesAnySource(PlanTrees.findColumnRefs(withoutSource), List.of(source))
          && (!context.observesDuplicateRows(select)
              || UniqueKeys.matchesAtMostOnce(
                  source, context.outer().enterScope(select.sources())))) {
        return withoutSource;
      }
    }
    return null;
  }
}
