package dev.relmatch.sql.canonical.rule.set;

import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Select;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes ROLLUP, CUBE and GROUPING SETS as a UNION ALL of plain groupings.
 *
 * <pre>
 * SELECT zone, COUNT(*) FROM bed GROUP BY ROLLUP (zone)
 * SELECT zone, COUNT(*) FROM bed GROUP BY zone UNION ALL SELECT NULL, COUNT(*) FROM bed
 * </pre>
 *
 * <p>A key that a set omits is NULL outside aggregates, and GROUPING is a constant in each set. The
 * empty set has a row on empty input. Engines that omit that row or use default values instead of
 * NULL are excluded. The input is copied, so it must be deterministic.
 */
public final class ExpandGroupingSets implements BlockRule {
  private static final int MAX_SETS = 16;

  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    Grouping grouping = select.grouping();
    if (grouping == null
        || !context.getSession().getSemantics().hasStandardGroupingSets()
        || grouping.sets().size() > MAX_SETS) {
      return null;
    }
    if (grouping.sets().isEmpty()) {
      return QueryBlocks.getAggregates(select).stream().noneMatch(ExpandGroupingSets::isGrouping)
          ? null
          : QueryBlocks.replaceAggregates(select, call -> isGrouping(call) ? Literal.of(0) : call);
    }
    StructuralOrder order = context.getOrder();
    if (QueryBlocks.getResultExprs(select).stream().anyMatch(PlanTrees::hasSubquery)
        || !hasIndependentKeys(grouping.keys(), order)
        || QueryBlocks.getAggregates(select).stream()
            .filter(ExpandGroupingSets::isGrouping)
            .flatMap(call -> call.operands().stream())
            .anyMatch(operand -> order.indexOf(grouping.keys(), operand) < 0)) {
      return null;
    }
    return SetOperations.splitIntoUnionAll(
        select,
        context,
        rows ->
            grouping.sets().stream()
                .map(set -> groupBySet(rows, grouping.keys(), set, order))
                .toList());
  }

  /** Whether each use of a key is unambiguous: no key is constant or contains another. */
  private static boolean hasIndependentKeys(List<Expr> keys, StructuralOrder order) {
    for (int index = 0; index < keys.size(); index++) {
      List<Expr> otherKeys = PlanTrees.withoutElement(keys, index);
      if (PlanTrees.findFreeColumns(keys.get(index)).isEmpty()
          || Exprs.contains(keys.get(index), node -> order.indexOf(otherKeys, node) >= 0)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isGrouping(Aggregate call) {
    return call.name().equals("grouping");
  }

  private static Select groupBySet(
      Select select, List<Expr> keys, List<Integer> set, StructuralOrder order) {
    Function<Expr, @Nullable Expr> replacement =
        node -> {
          if (node instanceof Aggregate call) {
            long omittedKeyMask = 0;
            for (Expr operand : call.operands()) {
              omittedKeyMask =
                  omittedKeyMask * 2 + (set.contains(order.indexOf(keys, operand)) ? 0 : 1);
            }
            return isGrouping(call) ? Literal.of(omittedKeyMask) : call;
          }
          int keyIndex = order.indexOf(keys, node);
          return keyIndex < 0
              ? null
              : set.contains(keyIndex) ? node : new Literal(null, node.type());
        };
    return QueryBlocks.mapResults(select, result -> PlanTrees.replaceOutermost(result, replacement))
        .withGrouping(Grouping.of(set.stream().map(keys::get).toList()));
  }
}
