package dev.relmatch.sql.canonical.rule.subquery;

import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.AggregationSplitter;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns an EXISTS in WHERE into a join.
 *
 * <pre>
 * SELECT grams FROM harvest WHERE plant_id IN (SELECT plant_id FROM plant WHERE height > 5)
 * SELECT grams FROM harvest JOIN plant USING (plant_id) WHERE height > 5
 * </pre>
 *
 * <p>A join emits a row once per match, so there must be at most one match, or duplicates must be
 * irrelevant. For a proof, the duplicates of any other join are removed by grouping on the keys of
 * the outer rows.
 */
public final class TurnExistsIntoJoin implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (int index = 0; index < select.where().size(); index++) {
      Select inner = findJoinableSubquery(select.where().get(index), select);
      if (inner != null) {
        Select remaining = select.withWhere(PlanTrees.withoutElement(select.where(), index));
        if (!context.observesDuplicateRows(select)
            || UniqueKeys.isAtMostOneRow(inner, context.deriveRowFacts(remaining))) {
          return joinSubquery(remaining, inner, context.getSession());
        }
      }
    }
    if (!context.getSession().isForProof()
        || select.where().stream()
            .allMatch(conjunct -> findJoinableSubquery(conjunct, select) == null)) {
      return null;
    }
    return AggregationSplitter.rewriteBelowAggregation(
        select, context, rows -> joinAndGroup(rows, context));
  }

  private static @Nullable Select joinAndGroup(Select select, PlanRuleContext context) {
    List<Expr> rowKeys = UniqueKeys.findRowKey(select.sources(), context.deriveRowFacts(select));
    if (rowKeys == null || rowKeys.isEmpty() || QueryBlocks.hasWindow(select)) {
      return null;
    }
    Select joined = select.withWhere(List.of());
    for (Expr conjunct : select.where()) {
      Select inner = findJoinableSubquery(conjunct, select);
      joined =
          inner == null
              ? QueryBlocks.addFilter(joined, List.of(conjunct))
              : joinSubquery(joined, inner, context.getSession());
    }
    return joined.withGrouping(Grouping.of(rowKeys));
  }

  static @Nullable Select findJoinableSubquery(Expr conjunct, Select select) {
    if (!(conjunct instanceof Exists exists)
        || !(exists.plan() instanceof Select inner)
        || !QueryBlocks.isSelectProjectJoin(inner)
        || QueryBlocks.hasJoin(inner, Join.FULL)) {
      return null;
    }
    for (Source source : inner.sources()) {
      if (PlanTrees.referencesAnySource(
          PlanTrees.findFreeColumns(source.plan()), select.sources())) {
        return null;
      }
    }
    return inner;
  }

  private static Select joinSubquery(Select select, Select subquery, NormalizationContext session) {
    Select inner = PlanTrees.copyWithFreshIds(subquery, session);
    return QueryBlocks.addFilter(select, inner.where())
        .withSources(PlanTrees.concat(select.sources(), inner.sources()));
  }
}
