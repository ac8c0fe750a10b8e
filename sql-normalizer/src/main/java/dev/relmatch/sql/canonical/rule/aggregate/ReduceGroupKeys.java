package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.DependencyClosure;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups by the fewest keys that form the same groups, primary keys first.
 *
 * <pre>
 * GROUP BY bed.label, bed.zone
 * GROUP BY bed.bed_id
 * </pre>
 *
 * <p>The old and the new keys determine each other, NULL counting as a value; a unique column that
 * may be NULL determines nothing. One key always stays, so that no rows still give no group.
 */
public final class ReduceGroupKeys implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    List<Expr> keys = QueryBlocks.getGroupKeys(select);
    if (keys.isEmpty()) {
      return null;
    }
    PredicateContext rowFacts = context.deriveRowFacts(select);
    StructuralOrder order = context.getOrder();
    List<Expr> sorted = new ArrayList<>(keys);
    sorted.sort(order);
    DependencyClosure closure = DependencyClosure.of(keys, select.sources(), rowFacts);
    List<Expr> reducedKeys = new ArrayList<>();
    for (Source source : select.sources()) {
      List<Expr> rowKey =
          closure.determinesRow(source.id()) ? UniqueKeys.findRowKey(source, rowFacts) : null;
      reducedKeys.addAll(rowKey == null ? List.of() : rowKey);
    }
    reducedKeys.addAll(sorted);
    for (int index = reducedKeys.size() - 1; index >= 0; index--) {
      List<Expr> remainingKeys = PlanTrees.withoutElement(reducedKeys, index);
      if (DependencyClosure.of(remainingKeys, select.sources(), rowFacts)
          .determinesValue(reducedKeys.get(index))) {
        reducedKeys = remainingKeys;
      }
    }
    if (reducedKeys.isEmpty()) {
      reducedKeys.add(context.getSession().isForProof() ? Literal.NULL : sorted.getFirst());
    }
    if (reducedKeys.size() == keys.size()
        && reducedKeys.stream()
            .allMatch(key -> keys.stream().anyMatch(oldKey -> rowFacts.areEqual(oldKey, key)))) {
      return order.isSorted(keys) ? null : select.withGrouping(Grouping.of(sorted));
    }
    reducedKeys.sort(order);
    return select.withGrouping(Grouping.of(reducedKeys));
  }
}
