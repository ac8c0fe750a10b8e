package dev.relmatch.sql.canonical.rule.join;

import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes an outer join inner where null-extended rows are rejected or cannot occur.
 *
 * <pre>
 * FROM bed LEFT JOIN plant USING (bed_id) WHERE height > 5
 * FROM bed JOIN plant USING (bed_id) WHERE height > 5
 * </pre>
 *
 * <p>Either WHERE cannot be true on the NULLs of a null-extended row, or the join always finds a
 * row: one already joined, or the parent of a foreign key that is never NULL.
 */
public final class MakeOuterJoinInner implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    List<Source> sources = select.sources();
    for (int index = sources.size() - 1; index >= 0; index--) {
      Source source = sources.get(index);
      if (source.join() == Join.FULL) {
        return narrowFullJoin(select, index);
      }
      boolean convertible =
          source.join() == Join.INNER
              ? !source.on().isEmpty()
              : rejectsNulls(select, List.of(source)) || alwaysMatches(select, source, context);
      if (convertible) {
        return Joins.makeInner(select, index);
      }
    }
    return null;
  }

  private static @Nullable Select narrowFullJoin(Select select, int index) {
    List<Source> sources = select.sources();
    Source source = sources.get(index);
    if (rejectsNulls(select, sources.subList(0, index))) {
      return select.withSources(
          PlanTrees.withElement(
              sources, index, new Source(source.id(), source.plan(), Join.LEFT, source.on())));
    }
    Source first = sources.getFirst();
    if (index != 1 || !first.on().isEmpty() || !rejectsNulls(select, List.of(source))) {
      return null;
    }
    List<Source> swapped =
        List.of(
            Source.ofInner(source.id(), source.plan()),
            new Source(first.id(), first.plan(), Join.LEFT, source.on()));
    return select.withSources(PlanTrees.concat(swapped, sources.subList(2, sources.size())));
  }

  private static boolean rejectsNulls(Select select, List<Source> nullExtendedSources) {
    return Logic.anyRejectsNulls(
        select.where(),
        node ->
            node instanceof ColumnRef column
                && PlanTrees.referencesAnySource(List.of(column), nullExtendedSources));
  }

  private static boolean alwaysMatches(Select select, Source source, PlanRuleContext context) {
    if (source.on().isEmpty()) {
      return source.plan() instanceof Select inner && QueryBlocks.returnsExactlyOneRow(inner);
    }
    List<Expr> otherConjuncts = new ArrayList<>(select.where());
    otherConjuncts.removeIf(conjunct -> PlanTrees.referencesSource(conjunct, source.id()));
    return Joins.alwaysMatches(
        source,
        source.on(),
        context.outer().enterScope(select.sources()).withAssumptions(otherConjuncts));
  }
}
