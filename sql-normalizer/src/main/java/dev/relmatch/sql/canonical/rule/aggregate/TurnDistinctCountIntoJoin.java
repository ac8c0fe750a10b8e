package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.Restriction;
import dev.relmatch.sql.canonical.metadata.ValueSet;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Select;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a test that a group has every value of a short list into one look-up for each value.
 *
 * <pre>
 * SELECT bed_id FROM plant WHERE colour IN ('red', 'blue') GROUP BY bed_id HAVING COUNT(DISTINCT colour) = 2
 * SELECT bed_id FROM plant WHERE colour = 'red' INTERSECT SELECT bed_id FROM plant WHERE colour = 'blue'
 * </pre>
 *
 * <p>The count is the block's only aggregate and the list has as many values as HAVING requires.
 * Keys are matched with IS, as NULL keys form a group.
 */
public final class TurnDistinctCountIntoJoin implements BlockRule {
  private static final int MAX_VALUES = 4;

  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    Restriction countRestriction =
        select.having().size() == 1
            ? Restriction.of(select.having().getFirst(), context.getSession())
            : null;
    if (countRestriction == null
        || !(countRestriction.term() instanceof Aggregate count)
        || !FunctionProperties.isCount(count)
        || !count.distinct()
        || count.operands().size() != 1
        || !PlanTrees.isInteger(count.filter(), 1)
        || QueryBlocks.getGroupKeys(select).isEmpty()
        || !QueryBlocks.getAggregates(select.withHaving(List.of())).isEmpty()) {
      return null;
    }
    Expr term = count.operands().getFirst();
    List<Expr> otherConjuncts = new ArrayList<>();
    ValueSet values = ValueSet.ALL;
    for (Expr conjunct : select.where()) {
      Restriction restriction = Restriction.of(conjunct, context.getSession());
      if (restriction != null && context.getOrder().areEqual(restriction.term(), term)) {
        values = values.intersect(restriction.values());
      } else {
        otherConjuncts.add(conjunct);
      }
    }
    List<Expr> equalities = values.enumerateEqualities(term, MAX_VALUES);
    return equalities.size() > 1
            && countRestriction.values().containsOnlyCount(equalities.size(), equalities.size())
            && DeterminismEvaluator.isDeterministic(
                select.withLimitOffset(null, null), context.getSession())
        ? addExistsFilters(
            select.withWhere(otherConjuncts).withHaving(List.of()),
            equalities,
            context.getSession())
        : null;
  }

  private static Select addExistsFilters(
      Select select, List<Expr> equalities, NormalizationContext session) {
    List<Expr> conditions = new ArrayList<>(equalities.subList(0, 1));
    for (Expr equality : equalities.subList(1, equalities.size())) {
      conditions.add(QueryBlocks.createGroupExists(select, equality, session));
    }
    return QueryBlocks.addFilter(select, conditions);
  }
}
