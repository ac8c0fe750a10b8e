package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.DependencyClosure;
import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops DISTINCT from an aggregate whose input values are unique, and counts a table's rows by one
 * key.
 *
 * <pre>
 * SELECT COUNT(DISTINCT label) FROM bed
 * SELECT COUNT(label) FROM bed
 * </pre>
 *
 * <p>With the group's keys, the value must determine the joined row. Rows where it is NULL do not
 * count, so a nullable unique column suffices. MIN and MAX ignore duplicates.
 */
public final class SimplifyDistinctAggregate implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (Aggregate call : QueryBlocks.getAggregates(select)) {
      if (call.distinct()
          && FunctionProperties.isSimple(call)
          && !QueryBlocks.hasGroupingSets(select)) {
        int mark = context.getSession().markConstraints();
        Expr simplified = simplifyAggregate(call, select, context);
        if (simplified != null) {
          return QueryBlocks.replaceAggregates(
              select, aggregate -> aggregate.equals(call) ? simplified : aggregate);
        }
        context.getSession().resetConstraints(mark);
      }
    }
    return null;
  }

  private static @Nullable Expr simplifyAggregate(
      Aggregate call, Select select, PlanRuleContext context) {
    Aggregate nonDistinct =
        new Aggregate(
            call.function(), call.operands(), false, call.filter(), List.of(), call.type());
    if (FunctionProperties.isMinMax(call)) {
      // With DISTINCT, SQLite may read a bare column from another row.
      return DeterminismEvaluator.hasMinMaxBareColumn(select, context.deriveRowFacts(select))
          ? null
          : nonDistinct;
    }
    Expr operand = call.operands().getFirst();
    PredicateContext rowFacts =
        context.deriveRowFacts(select).withAssumptions(Exprs.splitConjuncts(call.filter()));
    PredicateContext nonNullFacts =
        rowFacts.withAssumptions(List.of(Logic.createIsNotNull(operand)));
    DependencyClosure closure = computeClosure(operand, select, nonNullFacts);
    if (closure.determinesAllRows()) {
      return nonDistinct;
    }
    if (!FunctionProperties.isCount(call)) {
      return null;
    }
    for (Source source : select.sources()) {
      List<Expr> key =
          closure.determinesRow(source.id()) ? UniqueKeys.findRowKey(source, rowFacts) : null;
      if (key != null
          && key.size() == 1
          && computeClosure(key.getFirst(), select, rowFacts).determinesValue(operand)) {
        return !rowFacts.areEqual(key.getFirst(), operand)
                && rowFacts.isNonNull(operand)
                && rowFacts.isNonNull(key.getFirst())
            ? QueryBlocks.withOperand(call, key.getFirst())
            : null;
      }
    }
    return null;
  }

  private static DependencyClosure computeClosure(
      Expr value, Select select, PredicateContext facts) {
    return DependencyClosure.of(
        PlanTrees.concat(QueryBlocks.getGroupKeys(select), List.of(value)),
        select.sources(),
        facts);
  }
}
