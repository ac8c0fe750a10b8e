package dev.relmatch.sql.canonical.rule.set;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Removes the LIMIT of an input of a UNION ALL that is itself sorted and limited in the same way.
 *
 * <pre>
 * (SELECT area FROM bed ORDER BY 1 LIMIT 3) UNION ALL SELECT height FROM plant ORDER BY 1 LIMIT 3
 * SELECT area FROM bed UNION ALL SELECT height FROM plant ORDER BY 1 LIMIT 3
 * </pre>
 *
 * <p>The first rows of the union are among the first rows of each input, and either form may break
 * ties in any way. The union must not convert values, which could reorder them.
 */
public final class RemoveLimitInUnionInput implements BlockRule {

  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (!(select.limit() instanceof Literal(Long limit, _))
        || limit < 1
        || select.offset() != null
        || select.distinct()
        || select.order().isEmpty()
        || !QueryBlocks.isColumnProjection(select)) {
      return null;
    }
    Source source = select.sources().getFirst();
    if (!(source.plan() instanceof SetOperation union)
        || union.kind() != SetOperation.Kind.UNION
        || !union.all()
        || !UnionTags.preservesValues(union, context)) {
      return null;
    }
    for (int index = 0; index < union.inputs().size(); index++) {
      if (union.inputs().get(index) instanceof Select input
          && input.limit() instanceof Literal(Long inputLimit, _)
          && inputLimit >= limit
          && input.offset() == null
          && hasSameOrder(select, input, context)) {
        Plan unlimited = input.withOrder(List.of()).withLimitOffset(null, null);
        Plan rows =
            new SetOperation(
                union.kind(), true, PlanTrees.withElement(union.inputs(), index, unlimited));
        return select.withSources(List.of(QueryBlocks.withPlan(source, rows)));
      }
    }
    return null;
  }

  private static boolean hasSameOrder(Select select, Select input, PlanRuleContext context) {
    Function<ColumnRef, Expr> substitution =
        PlanTrees.createValueSubstitution(
            select.sources().getFirst().id(), input.outputs(), context.getSession());
    List<Expr> keys =
        Exprs.map(
            QueryBlocks.getSortExprs(select), key -> PlanTrees.replaceColumns(key, substitution));
    return StructuralOrder.encodeDirections(select.order())
            .equals(StructuralOrder.encodeDirections(input.order()))
        && context.getOrder().areEqual(keys, QueryBlocks.getSortExprs(input))
        && keys.stream()
            .allMatch(key -> DeterminismEvaluator.isDeterministic(key, context.getSession()));
  }
}
