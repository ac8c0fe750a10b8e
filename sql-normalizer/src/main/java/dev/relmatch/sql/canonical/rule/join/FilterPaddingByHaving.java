package dev.relmatch.sql.canonical.rule.join;

import dev.relmatch.sql.canonical.metadata.DependencyClosure;
import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.Nullability;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.Restriction;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Filters a left join in WHERE where HAVING tests whether a group has a match.
 *
 * <pre>
 * FROM bed LEFT JOIN plant USING (bed_id) GROUP BY bed.bed_id HAVING COUNT(plant_id) > 2
 * FROM bed JOIN plant USING (bed_id) GROUP BY bed.bed_id HAVING COUNT(*) > 2
 * </pre>
 *
 * <p>Where the keys determine the other rows, a group is one null-extended row or has none.
 * Otherwise every aggregate must skip the null-extended rows, and HAVING must drop a group that has
 * only those.
 */
public final class FilterPaddingByHaving implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (select.having().isEmpty()
        || QueryBlocks.getGroupKeys(select).isEmpty()
        || QueryBlocks.hasJoin(select, Join.FULL)) {
      return null;
    }
    for (int index = 0; index < select.sources().size(); index++) {
      Select filtered =
          select.sources().get(index).join() == Join.LEFT
              ? filterLeftJoin(select, index, context)
              : null;
      if (filtered != null) {
        return filtered;
      }
    }
    return null;
  }

  private static @Nullable Select filterLeftJoin(
      Select select, int index, PlanRuleContext context) {
    Source source = select.sources().get(index);
    DependencyClosure closure = context.computeClosure(select, QueryBlocks.getGroupKeys(select));
    boolean keysDetermineLeftRows =
        select.sources().subList(0, index).stream()
            .allMatch(preceding -> closure.determinesRow(preceding.id()));
    boolean requiresMatch =
        QueryBlocks.rejectsEmptyGroups(
            select, call -> Joins.ignoresNullExtendedRows(call, source), context.getSession());
    for (Expr conjunct : select.having()) {
      Restriction restriction = Restriction.of(conjunct, context.getSession());
      if (restriction != null
          && restriction.term() instanceof Aggregate count
          && FunctionProperties.isCount(count)
          && Joins.ignoresNullExtendedRows(count, source)) {

        PredicateContext joinedFacts = context.outer().enterScope(select.sources());
        Expr matchIndicator = Joins.findMatchIndicator(source, joinedFacts);
        PredicateContext matchedFacts =
            joinedFacts.withMatchedSource(source).withAssumptions(source.on());
        if (keysDetermineLeftRows
            && matchIndicator != null
            && restriction.values().containsOnlyCount(0, Long.MAX_VALUE)
            && matchedFacts.impliesCondition(count.filter())
            && Nullability.areAllNonNull(count.operands(), matchedFacts)
            && !context
                .deriveRowFacts(select)
                .impliesCondition(Logic.createIsNull(matchIndicator))) {
          return QueryBlocks.addFilter(select, List.of(Logic.createIsNull(matchIndicator)));
        }
      }
    }
    return requiresMatch
            && (keysDetermineLeftRows
                || (QueryBlocks.getAggregates(select).stream()
                        .allMatch(call -> Joins.ignoresNullExtendedRows(call, source))
                    && !DeterminismEvaluator.hasBareColumn(select, context.deriveRowFacts(select))))
        ? Joins.makeInner(select, index)
        : null;
  }
}
