package dev.relmatch.sql.canonical.rule.set;

import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups each input of a UNION ALL separately if a group key tells the inputs apart.
 *
 * <pre>
 * SELECT t, SUM(n) FROM (SELECT 'a' AS t, area AS n FROM bed UNION ALL SELECT 'b', height FROM plant) GROUP BY t
 * SELECT 'a', SUM(area) FROM bed GROUP BY 1 UNION ALL SELECT 'b', SUM(height) FROM plant GROUP BY 1
 * </pre>
 *
 * <p>No group has rows of two inputs. Each copy keeps its group keys, so an empty input still
 * yields no row.
 */
public final class GroupTaggedUnionInputs implements BlockRule {

  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (select.sources().size() != 1 || QueryBlocks.getGroupKeys(select).isEmpty()) {
      return null;
    }
    Source source = select.sources().getFirst();
    if (!(source.plan() instanceof SetOperation union)
        || union.kind() != SetOperation.Kind.UNION
        || !union.all()
        || QueryBlocks.getGroupKeys(select).stream()
            .noneMatch(key ->
                key instanceof ColumnRef column
                    && column.source() == source.id()
                    && UnionTags.isTagColumn(union, column.index()))
        || !UnionTags.preservesValues(union, context)) {
      return null;
    }
    return SetOperations.splitIntoUnionAll(
        select,
        context,
        rows ->
            union.inputs().stream()
                .map(input -> rows.withSources(List.of(QueryBlocks.withPlan(source, input))))
                .toList());
  }
}
