package dev.relmatch.sql.canonical.rule;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Splits a grouped block into two nested blocks, so that a rule can rewrite one of them. */
public final class AggregationSplitter {
  private AggregationSplitter() {}

  /**
   * Rewrites the joined rows of a block. If the block groups them, they become a derived table, and
   * the rewrite must keep that from being merged back.
   */
  public static @Nullable Select rewriteBelowAggregation(
      Select select, PlanRuleContext context, Function<Select, @Nullable Select> rewrite) {
    if (select.grouping() == null) {
      return rewrite.apply(select);
    }
    if (QueryBlocks.hasGroupingSets(select)) {
      return null;
    }
    Select outerBlock = select.withSources(List.of()).withWhere(List.of());
    List<Expr> requiredColumns = new ArrayList<>();
    for (ColumnRef column : PlanTrees.findColumnRefs(outerBlock)) {
      if (QueryBlocks.findSource(select, column.source()) != null
          && context.getOrder().indexOf(requiredColumns, column) < 0) {
        requiredColumns.add(column);
      }
    }
    Select input =
        rewrite.apply(
            Select.of(
                select.sources(),
                select.where(),
                requiredColumns.isEmpty() ? QueryBlocks.NO_OUTPUTS : requiredColumns));
    if (input == null) {
      return null;
    }
    int id = context.getSession().allocateId();
    return PlanTrees.replaceColumns(
            outerBlock,
            column -> {
              int index = context.getOrder().indexOf(requiredColumns, column);
              return index < 0 ? column : new ColumnRef(id, index, column.type());
            })
        .withSources(List.of(Source.ofInner(id, input)));
  }

  /** An ungrouped block's results as a block over a derived table of its bare aggregates. */
  public static @Nullable Select splitAboveAggregation(Select select, PlanRuleContext context) {
    List<Expr> calls = List.copyOf(QueryBlocks.getAggregates(select));
    if (calls.isEmpty()
        || DeterminismEvaluator.hasBareColumn(select, context.deriveRowFacts(select))) {
      return null;
    }
    Source source =
        Source.ofInner(
            context.getSession().allocateId(),
            Select.of(select.sources(), select.where(), calls).withGrouping(select.grouping()));
    Select outerBlock =
        QueryBlocks.replaceAggregates(select, call -> source.getColumnRef(calls.indexOf(call)));
    return outerBlock
        .withSources(List.of(source))
        .withWhere(outerBlock.having())
        .withGrouping(null)
        .withHaving(List.of());
  }
}
