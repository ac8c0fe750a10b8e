package dev.relmatch.sql.canonical.rule.nesting;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a condition on one grouped or distinct derived table into it.
 *
 * <pre>
 * FROM bed, (SELECT bed_id, COUNT(*) AS n FROM plant GROUP BY bed_id) t WHERE t.n > 2
 * FROM bed, (SELECT bed_id FROM plant GROUP BY bed_id HAVING COUNT(*) > 2) t
 * </pre>
 *
 * <p>The condition comes from WHERE for an inner join and from ON for a left join. It never moves
 * below a LIMIT or a window function, whose input would change.
 */
public final class PushFilterIntoDerivedTable implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (int index = 0; index < select.sources().size(); index++) {
      Source source = select.sources().get(index);
      boolean isLeftJoin = source.join() == Join.LEFT;
      if (!(source.plan() instanceof Select inner)
          || !(isLeftJoin || Joins.isCrossJoined(source, select))
          || !QueryBlocks.hasIndependentRows(inner)
          || QueryBlocks.hasGroupingSets(inner)) {
        continue;
      }
      List<Expr> remaining = new ArrayList<>();
      List<Expr> pushed = new ArrayList<>();
      for (Expr conjunct : isLeftJoin ? source.on() : select.where()) {
        if (referencesOnlySource(conjunct, source)) {
          pushed.add(
              PlanTrees.replaceColumns(
                  conjunct,
                  PlanTrees.createValueSubstitution(
                      source.id(), inner.outputs(), context.getSession())));
        } else {
          remaining.add(conjunct);
        }
      }
      if (!pushed.isEmpty()
          && DeterminismEvaluator.isDeterministic(Exprs.createAnd(pushed), context.getSession())) {
        Plan filtered = DerivedTables.filterResults(inner, pushed);
        Source filteredSource =
            new Source(source.id(), filtered, source.join(), isLeftJoin ? remaining : List.of());
        return select
            .withSources(PlanTrees.withElement(select.sources(), index, filteredSource))
            .withWhere(isLeftJoin ? select.where() : remaining);
      }
    }
    return null;
  }

  private static boolean referencesOnlySource(Expr conjunct, Source source) {
    List<ColumnRef> columns = PlanTrees.findFreeColumns(conjunct);
    return !columns.isEmpty()
        && !PlanTrees.hasSubquery(conjunct)
        && columns.stream().allMatch(column -> column.source() == source.id());
  }
}
