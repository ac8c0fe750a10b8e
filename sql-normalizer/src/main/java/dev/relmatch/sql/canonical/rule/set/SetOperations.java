package dev.relmatch.sql.canonical.rule.set;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plan.SetOperation.Kind;
import dev.relmatch.sql.plan.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds set operations. */
final class SetOperations {
  private SetOperations() {}

  /** Returns the set operation, or a sole input itself, deduplicated unless {@code all}. */
  static Plan of(Kind kind, boolean all, List<Plan> inputs, NormalizationContext session) {
    return inputs.size() > 1
        ? new SetOperation(kind, all, inputs)
        : QueryBlocks.createSelectAll(inputs.getFirst(), session).withDistinct(!all);
  }

  /**
   * Replaces the grouped block {@code select} by the UNION ALL of the blocks that {@code splitter}
   * derives from it, and applies DISTINCT, ORDER BY and LIMIT to the union. Returns null if {@code
   * select} has a window function or is nondeterministic.
   */
  static @Nullable Select splitIntoUnionAll(
      Select select, PlanRuleContext context, Function<Select, List<Select>> splitter) {
    NormalizationContext session = context.getSession();
    List<Expr> columns = new ArrayList<>(select.outputs());
    for (Expr key : QueryBlocks.getSortExprs(select)) {
      if (context.getOrder().indexOf(columns, key) < 0) {
        columns.add(key);
      }
    }
    Select rows =
        select
            .withOutputs(columns)
            .withDistinct(false)
            .withOrder(List.of())
            .withLimitOffset(null, null);
    if (QueryBlocks.hasWindow(rows) || !DeterminismEvaluator.isDeterministic(rows, session)) {
      return null;
    }
    List<Plan> inputs =
        splitter.apply(rows).stream()
            .<Plan>map(input -> PlanTrees.copyWithFreshIds(input, session))
            .toList();
    Select union = QueryBlocks.createSelectAll(of(Kind.UNION, true, inputs, session), session);
    return union
        .withOutputs(union.outputs().subList(0, select.outputs().size()))
        .withDistinct(select.distinct())
        .withOrder(
            Exprs.map(
                select.order(),
                key ->
                    key.withExpr(
                        union.outputs().get(context.getOrder().indexOf(columns, key.expr())))))
        .withLimitOffset(select.limit(), select.offset());
  }
}
