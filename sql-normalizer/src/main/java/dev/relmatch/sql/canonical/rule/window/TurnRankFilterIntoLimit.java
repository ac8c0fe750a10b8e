package dev.relmatch.sql.canonical.rule.window;

import com.google.common.collect.Lists;
import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.Restriction;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Frame;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a filter on ROW_NUMBER into LIMIT, and a filter on rank 1 into equality with MIN or MAX.
 *
 * <pre>
 * SELECT label FROM (SELECT label, ROW_NUMBER() OVER (ORDER BY area) AS r FROM bed) WHERE r &lt;= 3
 * SELECT label FROM (SELECT label FROM bed ORDER BY area LIMIT 3)
 * </pre>
 *
 * <p>ROW_NUMBER breaks ties nondeterministically, as LIMIT does. The row number may otherwise be
 * used only as a sort key, and only if the window order has no ties. Rank 1 requires a non-null
 * key, as MIN and MAX skip NULLs.
 */
public final class TurnRankFilterIntoLimit implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (int index = 0; index < select.where().size(); index++) {
      Expr conjunct = select.where().get(index);
      if (!(Restriction.findTerm(conjunct) instanceof ColumnRef column)) {
        continue;
      }
      Source source = QueryBlocks.findSource(select, column.source());
      if (source != null
          && source.plan() instanceof Select inner
          && inner.outputs().get(column.index()) instanceof Window rank
          && Joins.isCrossJoined(source, select)
          && !inner.distinct()
          && !QueryBlocks.hasGroupingSets(inner)
          && QueryBlocks.hasIndependentRows(
              inner.withOutputs(PlanTrees.withoutElement(inner.outputs(), column.index())))) {
        Restriction restriction = Restriction.of(conjunct, context.getSession());
        long maxRank = restriction == null ? 0 : restriction.values().getPositivePrefixLength();
        Select remaining = select.withWhere(PlanTrees.withoutElement(select.where(), index));
        Select rewritten =
            maxRank == 0
                ? null
                : rewriteRankFilter(remaining, source, column, rank, maxRank, context);
        if (rewritten != null) {
          return rewritten;
        }
      }
    }
    return null;
  }

  private static @Nullable Select rewriteRankFilter(
      Select select,
      Source source,
      ColumnRef column,
      Window rank,
      long maxRank,
      PlanRuleContext context) {
    Select inner = (Select) source.plan();
    if (PlanTrees.getColumnIndexes(
            PlanTrees.findColumnRefs(select.withOrder(List.of())), source.id())
        .get(column.index())) {
      return null;
    }
    boolean sortsByRank =
        PlanTrees.getColumnIndexes(PlanTrees.findColumnRefs(select), source.id())
            .get(column.index());
    if (rank.function().equals(CoreFunctions.ROW_NUMBER) && rank.partition().isEmpty()) {
      List<Expr> keys = Lists.transform(rank.order(), SortKey::expr);
      List<Expr> outputs =
          PlanTrees.concat(
              PlanTrees.withElement(inner.outputs(), column.index(), Literal.NULL), keys);
      Source limitedSource =
          QueryBlocks.withPlan(
              source,
              inner
                  .withOutputs(outputs)
                  .withOrder(rank.order())
                  .withLimitOffset(Literal.of(maxRank), null));
      return !sortsByRank
          ? replaceSource(select, source, limitedSource)
          : sortByKeys(
              replaceSource(select, source, limitedSource), limitedSource, column, rank, context);
    }
    boolean allowsTies =
        rank.function().equals(CoreFunctions.RANK)
            || rank.function().equals(CoreFunctions.DENSE_RANK);
    if (sortsByRank
        || maxRank != 1
        || rank.order().size() != 1
        || !allowsTies
        || !context.getSession().isForProof()
        || !context.deriveResultFacts(inner).isNonNull(rank.order().getFirst().expr())) {
      return null;
    }
    SortKey key = rank.order().getFirst();
    Expr extreme =
        new Window(
            key.descending() ? CoreFunctions.MAX : CoreFunctions.MIN,
            List.of(key.expr()),
            false,
            Literal.TRUE,
            rank.partition(),
            List.of(),
            Frame.DEFAULT,
            key.expr().type());
    Expr equalsExtreme =
        Logic.createEquals(PlanTrees.copyWithFreshIds(key.expr(), context.getSession()), extreme);
    Source flaggedSource =
        QueryBlocks.withPlan(
            source,
            inner.withOutputs(
                PlanTrees.withElement(inner.outputs(), column.index(), equalsExtreme)));
    return DeterminismEvaluator.isDeterministic(equalsExtreme, context.getSession())
        ? QueryBlocks.addFilter(
            replaceSource(select, source, flaggedSource),
            List.of(flaggedSource.getColumnRef(column.index())))
        : null;
  }

  private static @Nullable Select sortByKeys(
      Select select,
      Source limitedSource,
      ColumnRef rankColumn,
      Window rank,
      PlanRuleContext context) {
    Select inner = (Select) limitedSource.plan();
    if (select.order().size() != 1
        || select.order().getFirst().descending()
        || !context.getOrder().areEqual(select.order().getFirst().expr(), rankColumn)
        || !UniqueKeys.isUnique(
            inner.withLimitOffset(null, null),
            QueryBlocks.getSortExprs(inner),
            context.deriveRowFacts(inner))) {
      return null;
    }
    List<SortKey> order = new ArrayList<>();
    for (SortKey key : rank.order()) {
      order.add(
          key.withExpr(
              limitedSource.getColumnRef(
                  inner.outputs().size() - rank.order().size() + order.size())));
    }
    return select.withOrder(order);
  }

  private static Select replaceSource(Select select, Source source, Source replacement) {
    return select.withSources(
        PlanTrees.withElement(select.sources(), select.sources().indexOf(source), replacement));
  }
}
