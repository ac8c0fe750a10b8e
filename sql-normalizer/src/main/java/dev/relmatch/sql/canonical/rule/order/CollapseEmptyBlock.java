package dev.relmatch.sql.canonical.rule.order;

import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Select;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Canonicalizes every empty block, and evaluates aggregates over empty input.
 *
 * <pre>
 * SELECT COUNT(*), MAX(area) FROM bed WHERE area > 5 AND area &lt; 3
 * SELECT 0, NULL
 * </pre>
 *
 * <p>An aggregate without GROUP BY keeps its one row, in which counts are 0 and all else is NULL.
 */
public final class CollapseEmptyBlock implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (QueryBlocks.isEmpty(select)) {
      boolean collapsed =
          select.sources().isEmpty()
              && QueryBlocks.isSelectProjectJoin(select)
              && select.outputs().stream().allMatch(Literal.class::isInstance);
      return collapsed ? null : QueryBlocks.createEmpty(select);
    }
    if (!QueryBlocks.isFalse(select.where())) {
      return select.sources().stream()
              .anyMatch(source ->
                  QueryBlocks.isEmpty(source.plan()) && Joins.isCrossJoined(source, select))
          ? select.withWhere(List.of(Literal.FALSE))
          : null;
    }
    if (!QueryBlocks.isScalarAggregate(select)
        || !QueryBlocks.getAggregates(select).stream().allMatch(FunctionProperties::isSimple)) {
      return null;
    }
    Select row =
        PlanTrees.replaceColumns(
            QueryBlocks.replaceAggregates(
                select.withSources(List.of()),
                call ->
                    FunctionProperties.isCount(call)
                        ? Literal.of(0)
                        : new Literal(null, call.type())),
            column ->
                QueryBlocks.findSource(select, column.source()) == null ? column : Literal.NULL);
    return row.withWhere(row.having()).withGrouping(null).withHaving(List.of());
  }
}
