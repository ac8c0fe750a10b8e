package dev.relmatch.sql.canonical.rule.subquery;

import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a join that only tests membership in a distinct derived table into EXISTS.
 *
 * <pre>
 * SELECT note FROM diary JOIN (SELECT DISTINCT bed_id FROM plant) USING (bed_id)
 * SELECT note FROM diary WHERE bed_id IN (SELECT bed_id FROM plant)
 * </pre>
 *
 * <p>Each row has at most one match, and no column of the match is read. The rule targets tables
 * without a key, whose rows GROUP BY cannot distinguish.
 */
public final class TurnDistinctJoinIntoExists implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (int index = 1; index < select.sources().size(); index++) {
      Source source = select.sources().get(index);
      if (!(source.plan() instanceof Select inner)
          || !inner.distinct()
          || !QueryBlocks.isSelectProjectJoin(inner.withDistinct(false))
          || !Joins.isCrossJoined(source, select)) {
        continue;
      }
      List<Expr> joinConditions = new ArrayList<>();
      List<Expr> otherConditions = new ArrayList<>();
      select
          .where()
          .forEach(conjunct ->
              (PlanTrees.referencesSource(conjunct, source.id()) ? joinConditions : otherConditions)
                  .add(conjunct));
      Select remaining =
          select
              .withSources(PlanTrees.withoutElement(select.sources(), index))
              .withWhere(otherConditions);
      Select lookup = Select.of(List.of(source), joinConditions, QueryBlocks.NO_OUTPUTS);
      if (!PlanTrees.referencesAnySource(PlanTrees.findColumnRefs(remaining), List.of(source))
          && UniqueKeys.isAtMostOneRow(lookup, context.deriveRowFacts(remaining))
          && UniqueKeys.findRowKey(remaining.sources(), context.deriveRowFacts(remaining))
              == null) {
        return QueryBlocks.addFilter(remaining, List.of(new Exists(lookup)));
      }
    }
    return null;
  }
}
