package dev.relmatch.sql.canonical.rule.nesting;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.AggregationSplitter;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a join to a grouped or distinct derived table into one grouped block.
 *
 * <pre>
 * SELECT label, n FROM bed JOIN (SELECT bed_id, COUNT(*) AS n FROM plant GROUP BY bed_id) USING (bed_id)
 * SELECT label, COUNT(*) FROM bed JOIN plant USING (bed_id) GROUP BY bed.bed_id
 * </pre>
 *
 * <p>Grouping also by keys of the other sources gives each of their rows its own copy of each
 * group. The derived table has keys, so none of its groups is empty, and no bare column.
 */
public final class GroupAfterJoin implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    List<Source> candidates = new ArrayList<>();
    for (Source source : select.sources().size() < 2 ? List.<Source>of() : select.sources()) {
      if (findGroupedBlock(source) != null && Joins.isCrossJoined(source, select)) {
        candidates.add(source);
      }
    }
    if (candidates.size() > 1) {
      candidates.removeIf(source -> !QueryBlocks.getAggregates((Select) source.plan()).isEmpty());
    }
    return candidates.isEmpty()
        ? null
        : AggregationSplitter.rewriteBelowAggregation(
            select, context, rows -> pullUpGrouping(rows, candidates.getFirst(), context));
  }

  private static @Nullable Select findGroupedBlock(Source source) {
    Select inner =
        source.plan() instanceof Select select ? QueryBlocks.withoutDistinct(select) : null;
    return inner != null
            && !QueryBlocks.getGroupKeys(inner).isEmpty()
            && QueryBlocks.hasIndependentRows(inner)
            && !QueryBlocks.hasJoin(inner, Join.FULL)
        ? inner
        : null;
  }

  private static @Nullable Select pullUpGrouping(
      Select select, Source source, PlanRuleContext context) {
    Select inner = Objects.requireNonNull(findGroupedBlock(source));
    int index = select.sources().indexOf(source);
    List<Source> sources = PlanTrees.withoutElement(select.sources(), index);
    List<Expr> rowKeys =
        UniqueKeys.findRowKey(sources, context.outer().enterScope(select.sources()));
    if (rowKeys == null
        || PlanTrees.referencesAnySource(PlanTrees.findFreeColumns(inner), sources)
        || !DerivedTables.canInline(select, source, inner, context.getSession())
        || !DeterminismEvaluator.isDeterministic(inner, context.getSession())) {
      return null;
    }
    sources.addAll(index, inner.sources());
    Select merged =
        PlanTrees.replaceColumns(
            select.withSources(sources),
            PlanTrees.createValueSubstitution(source.id(), inner.outputs(), context.getSession()));
    List<Expr> where = new ArrayList<>(inner.where());
    List<Expr> having = new ArrayList<>(inner.having());
    for (Expr conjunct : merged.where()) {
      boolean perGroup =
          PlanTrees.hasAggregate(conjunct)
              || !DeterminismEvaluator.isDeterministic(conjunct, context.getSession());
      (perGroup ? having : where).add(conjunct);
    }
    return merged
        .withWhere(where)
        .withGrouping(Grouping.of(PlanTrees.concat(rowKeys, QueryBlocks.getGroupKeys(inner))))
        .withHaving(having);
  }
}
