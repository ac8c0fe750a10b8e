package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves into WHERE or ON a condition without which no aggregate counts a row.
 *
 * <pre>
 * SELECT COUNT(*) FILTER (WHERE area > 8) FROM bed
 * SELECT COUNT(*) FROM bed WHERE area > 8
 * </pre>
 *
 * <p>A group in which no row passes must not be lost: there is no GROUP BY, or HAVING drops that
 * group anyway, or a left join null-extends it. An aggregate that skips NULLs has the condition
 * that its operand is not NULL.
 */
public final class HoistAggregateFilter implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    List<Aggregate> calls = QueryBlocks.getAggregates(select);
    if (calls.isEmpty() || !calls.stream().allMatch(FunctionProperties::isSimple)) {
      return null;
    }
    boolean intoWhere =
        QueryBlocks.isScalarAggregate(select)
            || QueryBlocks.rejectsEmptyGroups(select, _ -> true, context.getSession());
    Source leftJoined = intoWhere ? null : findLeftJoinedSource(select, calls);
    PredicateContext rowFacts =
        leftJoined == null
            ? context.deriveRowFacts(select)
            : context
                .deriveRowFacts(select)
                .withMatchedSource(leftJoined)
                .withAssumptions(leftJoined.on());
    if ((!intoWhere && leftJoined == null)
        || QueryBlocks.hasGroupingSets(select)
        || DeterminismEvaluator.hasBareColumn(select, context.deriveRowFacts(select))) {
      return null;
    }
    List<Expr> candidates = new ArrayList<>();

    for (Aggregate call : calls) {
      candidates.addAll(Exprs.splitConjuncts(call.filter()));
    }
    for (Expr operand : calls.getFirst().operands()) {
      for (ColumnRef column : PlanTrees.findFreeColumns(operand)) {
        // On a derived table's column, the condition would be pushed down and hoisted again
        // indefinitely.
        if (rowFacts.getEquivalenceClasses().getMembers(column).stream()
                .allMatch(equalTerm ->
                    !(equalTerm instanceof ColumnRef) || rowFacts.findBaseColumn(equalTerm) != null)
            || isBaseColumnKey(column, select, context)) {
          candidates.add(Logic.createIsNotNull(column));
        }
      }
    }
    for (Expr candidate : candidates) {
      int mark = context.getSession().markConstraints();
      if (!rowFacts.impliesCondition(candidate)
          && calls.stream().allMatch(call -> requiresCondition(call, candidate, rowFacts))) {
        List<Expr> hoisted = List.of(PlanTrees.copyWithFreshIds(candidate, context.getSession()));
        return leftJoined == null
            ? QueryBlocks.addFilter(select, hoisted)
            : addJoinFilter(select, leftJoined, hoisted);
      }
      context.getSession().resetConstraints(mark);
    }
    return null;
  }

  /**
   * Returns the last source if it is left-joined and read only by aggregates that ignore
   * null-extended rows.
   */
  private static @Nullable Source findLeftJoinedSource(Select select, List<Aggregate> calls) {
    int lastIndex = select.sources().size() - 1;
    if (lastIndex < 0 || select.sources().get(lastIndex).join() != Join.LEFT) {
      return null;
    }
    Source source = select.sources().get(lastIndex);
    Select nonAggregated =
        QueryBlocks.replaceAggregates(select, _ -> Literal.NULL).withSources(List.of());
    return calls.stream().allMatch(call -> Joins.ignoresNullExtendedRows(call, source))
            && !PlanTrees.referencesAnySource(
                PlanTrees.findColumnRefs(nonAggregated), List.of(source))
        ? source
        : null;
  }

  /**
   * Whether {@code column} is a table column by which the only source of {@code select} groups.
   * That source proves it non-null once the condition is pushed down.
   */
  private static boolean isBaseColumnKey(ColumnRef column, Select select, PlanRuleContext context) {
    Source source =
        select.sources().size() == 1 ? QueryBlocks.findSource(select, column.source()) : null;
    if (source == null || !(source.plan() instanceof Select inner) || inner.having().isEmpty()) {
      return false;
    }
    Expr output = inner.outputs().get(column.index());
    return QueryBlocks.getGroupKeys(inner).contains(output)
        && context.deriveRowFacts(inner).findBaseColumn(output) != null;
  }

  private static Select addJoinFilter(Select select, Source lastSource, List<Expr> conjuncts) {
    Source filtered =
        new Source(
            lastSource.id(),
            lastSource.plan(),
            Join.LEFT,
            PlanTrees.concat(lastSource.on(), conjuncts));
    return select.withSources(
        PlanTrees.withElement(select.sources(), select.sources().size() - 1, filtered));
  }

  static boolean requiresCondition(Aggregate call, Expr condition, PredicateContext rowFacts) {
    return rowFacts
        .withAssumptions(List.of(call.filter()))
        .withAssumptions(Exprs.map(call.operands(), Logic::createIsNotNull))
        .impliesCondition(condition);
  }
}
