package dev.relmatch.sql.canonical.rule.nesting;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.AggregationSplitter;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Scalar;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns an aggregate that is computed for each outer row into a left join and GROUP BY.
 *
 * <pre>
 * SELECT label, (SELECT COUNT(*) FROM plant WHERE plant.bed_id = bed.bed_id) FROM bed
 * SELECT label, COUNT(plant_id) FROM bed LEFT JOIN plant USING (bed_id) GROUP BY bed.bed_id
 * </pre>
 *
 * <p>Grouping by the outer keys yields one group per outer row, and a filter excludes null-extended
 * rows from the aggregates. The rule also applies to a left join to a grouped derived table on all
 * its keys, whose columns are NULL where the group has no matched row.
 */
public final class GroupAfterLeftJoin implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (QueryBlocks.hasJoin(select, Join.FULL) || QueryBlocks.hasGroupingSets(select)) {
      return null;
    }
    if (findAggregateSubquery(
                PlanTrees.concat(select.where(), QueryBlocks.getResultExprs(select)), select)
            == null
        && findGroupedSource(select) == null) {
      return null;
    }
    return AggregationSplitter.rewriteBelowAggregation(
        select, context, rows -> rewriteAsGroupedJoin(rows, context));
  }

  private static @Nullable Select rewriteAsGroupedJoin(Select select, PlanRuleContext context) {
    Scalar scalar =
        findAggregateSubquery(
            PlanTrees.concat(select.where(), QueryBlocks.getResultExprs(select)), select);
    if (scalar != null) {
      return rewriteSubquery(select, scalar, context);
    }
    Source source = findGroupedSource(select);
    return source == null ? null : rewriteDerivedTable(select, source, context);
  }

  private static @Nullable Scalar findAggregateSubquery(List<Expr> exprs, Select select) {
    for (Expr expr : exprs) {
      Scalar match =
          expr instanceof Scalar scalar
                  && scalar.plan() instanceof Select inner
                  && QueryBlocks.isScalarAggregate(inner)
                  && QueryBlocks.returnsExactlyOneRow(inner)
                  && aggregatesOneTable(inner)
                  && PlanTrees.referencesAnySource(
                      PlanTrees.findFreeColumns(inner), select.sources())
              ? scalar
              : findAggregateSubquery(Exprs.getChildren(expr), select);
      if (match != null) {
        return match;
      }
    }
    return null;
  }

  private static @Nullable Source findGroupedSource(Select select) {
    for (Source source : select.sources()) {
      if (source.join() == Join.LEFT
          && source.plan() instanceof Select inner
          && !QueryBlocks.getGroupKeys(inner).isEmpty()
          && inner.having().isEmpty()
          && !inner.distinct()
          && aggregatesOneTable(inner)) {
        return source;
      }
    }
    return null;
  }

  private static boolean aggregatesOneTable(Select inner) {
    return inner.sources().size() == 1
        && inner.sources().getFirst().plan() instanceof Scan
        && QueryBlocks.hasIndependentRows(inner)
        && QueryBlocks.getAggregates(inner).stream().allMatch(FunctionProperties::isSimple);
  }

  private static @Nullable Select rewriteSubquery(
      Select select, Scalar scalar, PlanRuleContext context) {
    Select inner = PlanTrees.copyWithFreshIds((Select) scalar.plan(), context.getSession());
    Source table = inner.sources().getFirst();
    Source joined = new Source(table.id(), table.plan(), Join.LEFT, inner.where());
    Expr matchCondition = createMatchCondition(joined, inner, select, context);
    if (matchCondition == null) {
      return null;
    }
    Expr value = restrictAggregatesToMatches(inner, joined, matchCondition).outputs().getFirst();
    UnaryOperator<Expr> replacer =
        expr ->
            PlanTrees.replaceOutermost(
                expr, node -> context.getOrder().areEqual(node, scalar) ? value : null);
    Select replaced =
        QueryBlocks.mapResults(select.withWhere(Exprs.map(select.where(), replacer)), replacer);
    return groupByOuterKeys(replaced, select.sources(), joined, context);
  }

  private static @Nullable Select rewriteDerivedTable(
      Select select, Source source, PlanRuleContext context) {
    NormalizationContext session = context.getSession();
    Select inner = (Select) source.plan();
    List<Source> otherSources =
        PlanTrees.withoutElement(select.sources(), select.sources().indexOf(source));
    Source table = inner.sources().getFirst();
    List<Expr> on =
        Exprs.map(
            source.on(),
            conjunct ->
                PlanTrees.replaceColumns(
                    conjunct,
                    PlanTrees.createValueSubstitution(source.id(), inner.outputs(), session)));
    Source joined =
        new Source(table.id(), table.plan(), Join.LEFT, PlanTrees.concat(on, inner.where()));
    Select remaining = select.withSources(otherSources);
    Expr matchCondition = createMatchCondition(joined, inner, remaining, context);
    if (matchCondition == null
        || otherSources.stream()
            .anyMatch(other ->
                PlanTrees.referencesAnySource(Joins.getReferencedColumns(other), List.of(source)))
        || on.stream().anyMatch(PlanTrees::hasAggregateOrWindow)
        || !UniqueKeys.matchesAtMostOnce(source, context.outer().enterScope(select.sources()))) {
      return null;
    }
    List<Expr> values = new ArrayList<>();
    Expr matched =
        Exprs.createPredicate(Op.GT, QueryBlocks.createCount(matchCondition), Literal.of(0));
    for (Expr value : restrictAggregatesToMatches(inner, joined, matchCondition).outputs()) {
      boolean nullWhenUnmatched =
          Logic.propagatesNull(
              value,
              node ->
                  PlanTrees.isColumnOf(node, joined)
                      || (node instanceof Aggregate call && !FunctionProperties.isCount(call)));
      values.add(
          nullWhenUnmatched ? value : Logic.createCase(matched, value, Literal.NULL, value.type()));
    }
    if (!DerivedTables.canInline(remaining, source, inner.withOutputs(values), session)) {
      return null;
    }
    return groupByOuterKeys(
        PlanTrees.replaceColumns(
            remaining, PlanTrees.createValueSubstitution(source.id(), values, session)),
        otherSources,
        joined,
        context);
  }

  private static @Nullable Expr createMatchCondition(
      Source joined, Select inner, Select outer, PlanRuleContext context) {
    Expr matchIndicator =
        Joins.findMatchIndicator(
            joined, context.outer().enterScope(PlanTrees.concat(outer.sources(), List.of(joined))));
    return matchIndicator == null
            || !DeterminismEvaluator.isDeterministic(inner, context.getSession())
        ? null
        : Logic.createIsNotNull(matchIndicator);
  }

  private static Select restrictAggregatesToMatches(
      Select inner, Source joined, Expr matchCondition) {
    return QueryBlocks.replaceAggregates(
        inner,
        call ->
            Joins.ignoresNullExtendedRows(call, joined)
                ? call
                : QueryBlocks.withFilter(call, Logic.createAnd(call.filter(), matchCondition)));
  }

  private static @Nullable Select groupByOuterKeys(
      Select select, List<Source> outer, Source joined, PlanRuleContext context) {
    List<Expr> rowKeys = UniqueKeys.findRowKey(outer, context.outer().enterScope(outer));
    if (rowKeys == null || rowKeys.isEmpty()) {
      return null;
    }
    List<Expr> where = new ArrayList<>();
    List<Expr> having = new ArrayList<>();
    for (Expr conjunct : select.where()) {
      (PlanTrees.hasAggregate(conjunct) || PlanTrees.referencesSource(conjunct, joined.id())
              ? having
              : where)
          .add(conjunct);
    }
    return select
        .withSources(PlanTrees.concat(outer, List.of(joined)))
        .withWhere(where)
        .withGrouping(Grouping.of(rowKeys))
        .withHaving(having);
  }
}
