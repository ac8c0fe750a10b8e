package dev.relmatch.sql.canonical.rule.join;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plan.SetOperation.Kind;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a full join of two tables as the union of a left join and an anti-join.
 *
 * <pre>
 * SELECT label, species FROM bed FULL JOIN plant USING (bed_id)
 * SELECT label, species FROM bed LEFT JOIN plant USING (bed_id) UNION ALL SELECT NULL, species FROM plant WHERE bed_id IS NULL
 * </pre>
 *
 * <p>Each row of the second table that matches nothing appears once, null-extended.
 */
public final class ExpandFullJoin implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    List<Source> sources = select.sources();
    if (sources.size() != 2
        || sources.get(1).join() != Join.FULL
        || !sources.get(0).on().isEmpty()) {
      return null;
    }
    NormalizationContext session = context.getSession();
    Source first = sources.get(0);
    Source second = sources.get(1);
    List<Expr> columns =
        PlanTrees.concat(QueryBlocks.getColumns(first), QueryBlocks.getColumns(second));
    Select leftJoin =
        Select.of(
            List.of(first, new Source(second.id(), second.plan(), Join.LEFT, second.on())),
            List.of(),
            columns);
    if (!DeterminismEvaluator.isDeterministic(leftJoin, session)) {
      return null;
    }
    Select antiJoin =
        Select.of(
            List.of(Source.ofInner(second.id(), second.plan())),
            List.of(
                Exprs.createNot(
                    new Exists(Select.of(List.of(first), second.on(), QueryBlocks.NO_OUTPUTS)))),
            Exprs.map(
                columns,
                column ->
                    PlanTrees.replaceColumns(column, PlanTrees.createNullSubstitution(first))));
    Source union =
        Source.ofInner(
            session.allocateId(),
            new SetOperation(
                Kind.UNION,
                true,
                List.of(
                    PlanTrees.copyWithFreshIds(leftJoin, session),
                    PlanTrees.copyWithFreshIds(antiJoin, session))));
    return PlanTrees.replaceColumns(
        select.withSources(List.of(union)),
        column -> {
          int index = context.getOrder().indexOf(columns, column);
          return index < 0 ? column : new ColumnRef(union.id(), index, column.type());
        });
  }
}
