package dev.relmatch.sql.canonical.rule.order;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes a LIMIT that keeps the row from which the enclosing MIN or MAX takes its value.
 *
 * <pre>
 * SELECT MAX(area) FROM (SELECT area FROM bed ORDER BY area DESC LIMIT 3)
 * SELECT MAX(area) FROM bed
 * </pre>
 *
 * <p>The first row has the extreme value unless NULLs sort first. Tied rows have equal values, and
 * both forms are NULL on empty input.
 */
public final class RemoveLimitUnderExtreme implements BlockRule {

  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (!QueryBlocks.isScalarAggregate(select)
        || select.sources().size() != 1
        || !select.where().isEmpty()) {
      return null;
    }
    Source source = select.sources().getFirst();
    if (!(source.plan() instanceof Select inner)
        || !PlanTrees.isPositive(inner.limit())
        || inner.offset() != null
        || inner.order().isEmpty()) {
      return null;
    }
    SortKey key = inner.order().getFirst();
    PredicateContext innerFacts = context.deriveResultFacts(inner);
    int column = context.getOrder().indexOf(inner.outputs(), key.expr());
    if (column < 0
        || (key.nullsFirst() && !innerFacts.isNonNull(key.expr()))
        || !innerFacts.hasUniqueRepresentation(key.expr())
        || key.expr().type() instanceof Type.EnumType
        || !DeterminismEvaluator.isDeterministic(key.expr(), context.getSession())
        || DeterminismEvaluator.hasBareColumn(select, context.deriveRowFacts(select))) {
      return null;
    }
    Expr extreme =
        QueryBlocks.createMinMax(select, source.getColumnRef(column), key.descending())
            .outputs()
            .getFirst();
    Select unlimited = inner.withOrder(List.of()).withLimitOffset(null, null);
    return QueryBlocks.getAggregates(select).stream()
            .allMatch(call -> context.getOrder().areEqual(call, extreme))
        ? select.withSources(List.of(QueryBlocks.withPlan(source, unlimited)))
        : null;
  }
}
