package dev.relmatch.sql.canonical.rule.nesting;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes two one-row aggregations of the same tables in one pass, with filters.
 *
 * <pre>
 * SELECT (SELECT COUNT(*) FROM bed WHERE area > 8) * 100 / (SELECT COUNT(*) FROM bed)
 * SELECT COUNT(*) FILTER (WHERE area > 8) * 100 / COUNT(*) FROM bed
 * </pre>
 *
 * <p>Each aggregation returns one row regardless of its WHERE, and a filtered aggregate receives
 * exactly the rows of its original block.
 */
public final class MergeTotals implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    List<Source> sources = select.sources();
    for (int secondIndex = 1; secondIndex < sources.size(); secondIndex++) {
      Select right = findScalarAggregation(sources.get(secondIndex), select, context);
      for (int firstIndex = 0; right != null && firstIndex < secondIndex; firstIndex++) {
        Select left = findScalarAggregation(sources.get(firstIndex), select, context);
        if (left != null
            && context.getOrder().areEqual(extractFromClause(left), extractFromClause(right))) {
          return mergeAggregations(
              select, firstIndex, left, sources.get(secondIndex), right, context.getOrder());
        }
      }
    }
    return null;
  }

  private static @Nullable Select findScalarAggregation(
      Source source, Select select, PlanRuleContext context) {
    return source.plan() instanceof Select inner
            && Joins.isCrossJoined(source, select)
            && QueryBlocks.isScalarAggregate(inner)
            && QueryBlocks.returnsExactlyOneRow(inner)
            && QueryBlocks.hasIndependentRows(inner)
            && !PlanTrees.referencesAnySource(PlanTrees.findFreeColumns(inner), select.sources())
            && DeterminismEvaluator.isDeterministic(inner, context.getSession())
        ? inner
        : null;
  }

  private static Select extractFromClause(Select select) {
    return Select.of(select.sources(), List.of(), List.of());
  }

  private static @Nullable Select mergeAggregations(
      Select select,
      int firstIndex,
      Select left,
      Source secondSource,
      Select unalignedRight,
      StructuralOrder order) {
    Select right = Joins.alignSourceIds(unalignedRight, left);
    List<Expr> commonConjuncts = new ArrayList<>(left.where());
    commonConjuncts.removeIf(conjunct -> order.indexOf(right.where(), conjunct) < 0);
    List<Expr> outputs =
        PlanTrees.concat(
            buildFilteredOutputs(left, commonConjuncts, order),
            buildFilteredOutputs(right, commonConjuncts, order));
    Source merged =
        QueryBlocks.withPlan(
            select.sources().get(firstIndex), left.withWhere(commonConjuncts).withOutputs(outputs));
    return Joins.removeSource(
        select.withSources(PlanTrees.withElement(select.sources(), firstIndex, merged)),
        secondSource,
        column ->
            column.source() == secondSource.id()
                ? merged.getColumnRef(left.outputs().size() + column.index())
                : column);
  }

  private static List<Expr> buildFilteredOutputs(
      Select select, List<Expr> commonConjuncts, StructuralOrder order) {
    List<Expr> residualConjuncts = new ArrayList<>(select.where());
    residualConjuncts.removeIf(conjunct -> order.indexOf(commonConjuncts, conjunct) >= 0);
    return QueryBlocks.replaceAggregates(
            select,
            call ->
                QueryBlocks.withFilter(
                    call,
                    Exprs.createAnd(PlanTrees.concat(residualConjuncts, List.of(call.filter())))))
        .outputs();
  }
}
