package dev.relmatch.sql.canonical.rule.set;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.AggregationSplitter;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plan.SetOperation.Kind;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves joins, filters and computed outputs into each input of a union.
 *
 * <pre>
 * SELECT * FROM (SELECT area AS n FROM bed UNION ALL SELECT height FROM plant) WHERE n > 5
 * SELECT area FROM bed WHERE area > 5 UNION ALL SELECT height FROM plant WHERE height > 5
 * </pre>
 *
 * <p>These operators process each row independently. Over a UNION without ALL, an operator other
 * than a filter moves only if duplicates are irrelevant or the results are unique. The copied
 * operators must be deterministic.
 */
public final class DistributeOverUnion implements BlockRule {
  private static final int MAX_INPUTS = 16;

  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (Source source : select.sources()) {
      if (source.plan() instanceof SetOperation union
          && union.kind() == Kind.UNION
          && union.inputs().size() <= MAX_INPUTS
          && Joins.isCrossJoined(source, select)
          && hasDistributableOperation(select)) {
        boolean treatAsUnionAll = union.all() || !context.observesDuplicateRows(select);
        if (treatAsUnionAll) {
          return AggregationSplitter.rewriteBelowAggregation(
              select, context, rows -> distributeBlock(rows, source, union, context));
        }
        if (select.sources().size() > 1
            && select.grouping() == null
            && !select.hasLimitOrOffset()
            && UniqueKeys.isUnique(select, select.outputs(), context.deriveRowFacts(select))) {
          return distributeBlock(select.withDistinct(true), source, union, context);
        }
        if (select.sources().size() == 1 && !select.where().isEmpty()) {
          Select rows = select.withWhere(List.of());
          Plan filtered =
              copyBlockPerInput(
                  Select.of(List.of(source), select.where(), QueryBlocks.getColumns(source)),
                  source,
                  union,
                  context);
          return filtered == null
              ? null
              : rows.withSources(List.of(QueryBlocks.withPlan(source, filtered)));
        }
      }
    }
    return null;
  }

  private static boolean hasDistributableOperation(Select select) {
    return select.sources().size() > 1
        || !select.where().isEmpty()
        || (select.grouping() == null
            && !QueryBlocks.getResultExprs(select).stream()
                .allMatch(expr -> expr instanceof ColumnRef || expr instanceof Literal));
  }

  private static @Nullable Select distributeBlock(
      Select select, Source source, SetOperation union, PlanRuleContext context) {
    if (QueryBlocks.hasWindow(select)) {
      return null;
    }
    Select rows = Select.of(select.sources(), select.where(), QueryBlocks.getResultExprs(select));
    Plan copies =
        copyBlockPerInput(
            rows, source, new SetOperation(Kind.UNION, true, union.inputs()), context);
    if (copies == null) {
      return null;
    }
    Select outer = QueryBlocks.createSelectAll(copies, context.getSession());
    List<Expr> columns = outer.outputs();
    List<SortKey> order = new ArrayList<>();
    for (SortKey key : select.order()) {
      int output = context.getOrder().indexOf(select.outputs(), key.expr());
      order.add(
          key.withExpr(columns.get(output < 0 ? select.outputs().size() + order.size() : output)));
    }
    return outer
        .withOutputs(columns.subList(0, select.outputs().size()))
        .withDistinct(select.distinct())
        .withOrder(order)
        .withLimitOffset(select.limit(), select.offset());
  }

  private static @Nullable Plan copyBlockPerInput(
      Select rows, Source source, SetOperation union, PlanRuleContext context) {
    int index = rows.sources().indexOf(source);
    NormalizationContext session = context.getSession();
    if (!DeterminismEvaluator.isDeterministic(
            rows.withSources(PlanTrees.withoutElement(rows.sources(), index)), session)
        || !preservesTypes(union, session)) {
      return null;
    }
    List<Plan> inputs = new ArrayList<>();
    for (Plan input : union.inputs()) {
      List<Source> sources =
          PlanTrees.withElement(rows.sources(), index, QueryBlocks.withPlan(source, input));
      inputs.add(PlanTrees.copyWithFreshIds(rows.withSources(sources), session));
    }
    return new SetOperation(Kind.UNION, union.all(), inputs);
  }

  // With static types, a union converts its inputs to a common type.
  private static boolean preservesTypes(SetOperation union, NormalizationContext session) {
    return session.getSemantics().isDynamicallyTyped()
        || union.inputs().stream().allMatch(input -> input.types().equals(union.types()));
  }
}
