package dev.relmatch.sql.canonical.rule.nesting;

import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.canonical.rule.RequiredSemantics;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges a block into its only source, a grouped, distinct or limited derived table.
 *
 * <pre>
 * SELECT zone FROM (SELECT zone, COUNT(*) AS n FROM bed GROUP BY zone) WHERE n > 2
 * SELECT zone FROM bed GROUP BY zone HAVING COUNT(*) > 2
 * </pre>
 *
 * <p>No filter moves below a LIMIT or a window function. The order of a derived table does not
 * propagate to the enclosing block, so an order-sensitive block must have the same sort keys.
 */
public final class MergeIntoDerivedTable implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (select.sources().size() != 1
        || select.grouping() != null
        || !QueryBlocks.isInnerOnly(select)) {
      return null;
    }
    Source source = select.sources().getFirst();
    if (!(source.plan() instanceof Select original)) {
      return null;
    }
    boolean permutes =
        select.where().isEmpty()
            && QueryBlocks.isColumnProjection(select)
            && select.outputs().containsAll(QueryBlocks.getColumns(source));
    Select inner = permutes ? original : QueryBlocks.withoutDistinct(original);
    if (inner == null
        || (QueryBlocks.hasGroupingSets(inner) && !permutes)
        || !DerivedTables.canInline(select, source, inner, context.getSession())
        || !DerivedTables.preservesExtremes(select, source, inner, context)
        || (inner.grouping() != null && isCorrelated(select, source))) {
      return null;
    }
    Select outer =
        PlanTrees.replaceColumns(
            select.withSources(List.of()),
            PlanTrees.createValueSubstitution(source.id(), inner.outputs(), context.getSession()));
    boolean readsAllRows = !select.where().isEmpty() || QueryBlocks.hasWindow(select);
    if (readsAllRows && (inner.hasLimitOrOffset() || QueryBlocks.hasWindow(inner))) {
      return null;
    }
    Select merged =
        DerivedTables.filterResults(inner, outer.where())
            .withOutputs(outer.outputs())
            .withDistinct(outer.distinct() || inner.distinct());
    if (inner.hasLimitOrOffset()) {
      return mergeLimits(merged, outer, context);
    }
    return inner.order().isEmpty()
        ? merged.withOrder(outer.order()).withLimitOffset(outer.limit(), outer.offset())
        : null;
  }

  // A correlated filter is not merged into a grouped table, so that the table can become a join.
  private static boolean isCorrelated(Select select, Source source) {
    return PlanTrees.findFreeColumns(Exprs.createAnd(select.where())).stream()
        .anyMatch(column -> column.source() != source.id());
  }

  private static @Nullable Select mergeLimits(
      Select merged, Select outer, PlanRuleContext context) {
    boolean sameOrder =
        context
                .getOrder()
                .areEqual(QueryBlocks.getSortExprs(merged), QueryBlocks.getSortExprs(outer))
            && StructuralOrder.encodeDirections(merged.order())
                .equals(StructuralOrder.encodeDirections(outer.order()));
    boolean unsorted = outer.order().isEmpty() && !outer.hasLimitOrOffset();
    if (outer.distinct()
        || !(sameOrder
            || (unsorted
                && (context.requiredSemantics() != RequiredSemantics.SEQUENCE
                    || PlanTrees.isInteger(merged.limit(), 1))))) {
      return null;
    }
    if (!outer.hasLimitOrOffset()) {
      return merged;
    }
    Expr innerLimit = merged.limit();
    Expr outerLimit = outer.limit();
    return outer.offset() == null
            && innerLimit != null
            && outerLimit != null
            && PlanTrees.isPositive(innerLimit)
            && PlanTrees.isPositive(outerLimit)
        ? merged.withLimitOffset(
            context.getOrder().compare(innerLimit, outerLimit) < 0 ? innerLimit : outerLimit,
            merged.offset())
        : null;
  }
}
