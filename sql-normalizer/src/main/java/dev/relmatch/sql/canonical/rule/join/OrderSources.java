package dev.relmatch.sql.canonical.rule.join;

import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts the sources of a block in a fixed order: inner before left, tables by their index in the
 * schema, and scans of one table by a structural hash of their uses.
 *
 * <pre>
 * FROM plant, bed
 * FROM bed, plant
 * </pre>
 *
 * <p>Inner joins commute with each other and with left joins that they do not depend on. Each
 * source stays after those that it refers to.
 */
public final class OrderSources implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    List<Source> sources = select.sources();
    if (sources.size() < 2) {
      return null;
    }
    if (QueryBlocks.hasJoin(select, Join.FULL)) {
      return swapFullJoin(select, context.getOrder());
    }
    List<Source> pending = new SourceRanking(select, context.getSession()).rankSources();
    List<Source> ordered = new ArrayList<>();
    boolean reordered = false;
    while (!pending.isEmpty()) {
      int nextIndex = 0;
      while (PlanTrees.referencesAnySource(
          Joins.getReferencedColumns(pending.get(nextIndex)),
          PlanTrees.withoutElement(pending, nextIndex))) {
        nextIndex++;
      }
      reordered |= pending.get(nextIndex).id() != sources.get(ordered.size()).id();
      ordered.add(pending.remove(nextIndex));
    }
    return reordered ? select.withSources(ordered) : null;
  }

  private static @Nullable Select swapFullJoin(Select select, StructuralOrder order) {
    List<Source> sources = select.sources();
    Source first = sources.get(0);
    Source second = sources.get(1);
    if (second.join() != Join.FULL
        || !first.on().isEmpty()
        || !(first.plan() instanceof Scan)
        || order.comparePlans(first.plan(), second.plan()) <= 0) {
      return null;
    }
    List<Source> swapped =
        List.of(
            Source.ofInner(second.id(), second.plan()),
            new Source(first.id(), first.plan(), Join.FULL, second.on()));
    return select.withSources(PlanTrees.concat(swapped, sources.subList(2, sources.size())));
  }
}
