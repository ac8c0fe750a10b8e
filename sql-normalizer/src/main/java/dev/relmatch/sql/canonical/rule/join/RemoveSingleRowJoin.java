package dev.relmatch.sql.canonical.rule.join;

import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes a cross join to a derived table that has exactly one row and no used column.
 *
 * <pre>
 * SELECT label FROM bed CROSS JOIN (SELECT SUM(area) AS total FROM bed)
 * SELECT label FROM bed
 * </pre>
 *
 * <p>An aggregation without GROUP BY, HAVING and LIMIT has one row even on empty input.
 */
public final class RemoveSingleRowJoin implements BlockRule {

  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (int index = 0; select.sources().size() > 1 && index < select.sources().size(); index++) {
      Source source = select.sources().get(index);
      if (source.plan() instanceof Select inner
          && QueryBlocks.returnsExactlyOneRow(inner)
          && Joins.isCrossJoined(source, select)
          && (index > 0 || Joins.isCrossJoined(select.sources().get(1), select))
          && !PlanTrees.referencesAnySource(PlanTrees.findColumnRefs(select), List.of(source))) {
        return select.withSources(PlanTrees.withoutElement(select.sources(), index));
      }
    }
    return null;
  }
}
