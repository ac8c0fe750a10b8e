package dev.relmatch.graph.approximate;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites IN, EXISTS, equality with a subquery and derived tables to joins, which inherit the
 * subquery's grouping, LIMIT and OFFSET. Rewrites NOT IN to NOT EXISTS.
 */
final class SubqueryRewrites {
  private SubqueryRewrites() {}

  static Select rewriteAsJoins(Select block) {
    Select joined = block;
    for (Source source : block.sources()) {
      if (source.join() == Source.Join.INNER
          && source.on().isEmpty()
          && source.plan() instanceof Select inner
          && canMerge(inner, joined)
          && inner.outputs().stream().allMatch(SubqueryRewrites::isCheapToInline)
          && canInlineAggregates(source, inner, joined)) {
        List<Source> otherSources = new ArrayList<>(joined.sources());
        otherSources.removeIf(other -> other.id() == source.id());
        joined =
            moveAggregatesToHaving(
                BlockRewrites.replaceColumns(
                    mergeBlocks(joined.withSources(otherSources), inner),
                    ref -> ref.source() == source.id() ? inner.outputs().get(ref.index()) : ref));
      }
    }
    for (Expr condition : joined.where()) {
      boolean negated = Exprs.isCallOf(condition, Op.NOT);
      Select inner =
          toCorrelatedSubquery(negated ? Exprs.getChildren(condition).getFirst() : condition);
      if (inner != null && (negated || canMerge(inner, joined))) {
        Select remainingBlock =
            joined.withWhere(BlockRewrites.removeItem(joined.where(), condition));
        joined = negated ? addNotExists(remainingBlock, inner) : mergeBlocks(remainingBlock, inner);
      }
    }
    return joined;
  }

  /** Whether inlining {@code output} at every use keeps the plan size bounded. */
  private static boolean isCheapToInline(Expr output) {
    List<Expr> operands = new ArrayList<>(Exprs.getChildren(output));
    operands.removeIf(Literal.class::isInstance);
    return !(output instanceof Expr.Subquery)
        && (operands.isEmpty()
            || (operands.size() == 1 && operands.getFirst() instanceof ColumnRef));
  }

  private static boolean canMerge(Select inner, Select outer) {
    boolean globalAggregate = inner.grouping() != null && inner.grouping().keys().isEmpty();
    return !globalAggregate
        && !hasLateralSource(inner, outer)
        && (inner.grouping() == null || outer.grouping() == null)
        && (!inner.hasLimitOrOffset()
            || (outer.grouping() == null && !outer.hasLimitOrOffset() && outer.order().isEmpty()));
  }

  /** Whether a FROM item of {@code inner} reads one of {@code outer}, which it would precede. */
  private static boolean hasLateralSource(Select inner, Select outer) {
    Select fromClause = Select.of(inner.sources(), List.of(), List.of());
    return readsColumn(
        fromClause,
        ref -> outer.sources().stream().anyMatch(source -> source.id() == ref.source()));
  }

  /** An aggregate cannot move into the FROM clause or into a subquery. */
  private static boolean canInlineAggregates(Source source, Select inner, Select outer) {
    if (inner.grouping() == null) {
      return true;
    }
    List<Expr> subqueries = new ArrayList<>();
    Plans.visit(
        outer,
        _ -> {},
        expr -> {
          if (expr instanceof Expr.Subquery) {
            subqueries.add(expr);
          }
        });
    return !readsColumn(
        Select.of(outer.sources(), subqueries, List.of()),
        ref -> ref.source() == source.id() && containsAggregate(inner.outputs().get(ref.index())));
  }

  private static boolean readsColumn(Select block, Predicate<ColumnRef> predicate) {
    List<Expr> matches = new ArrayList<>();
    Plans.visit(
        block,
        _ -> {},
        expr -> {
          if (expr instanceof ColumnRef ref && predicate.test(ref)) {
            matches.add(ref);
          }
        });
    return !matches.isEmpty();
  }

  private static boolean containsAggregate(Expr expr) {
    return Exprs.contains(expr, Expr.Aggregate.class::isInstance);
  }

  private static Select moveAggregatesToHaving(Select block) {
    List<Expr> moved = block.where().stream().filter(SubqueryRewrites::containsAggregate).toList();
    return block
        .withWhere(
            block.where().stream().filter(condition -> !containsAggregate(condition)).toList())
        .withHaving(BlockRewrites.concatLists(block.having(), moved));
  }

  private static Select mergeBlocks(Select outer, Select inner) {
    Select joined =
        outer
            .withSources(BlockRewrites.concatLists(inner.sources(), outer.sources()))
            .withWhere(BlockRewrites.concatLists(outer.where(), inner.where()));
    if (inner.grouping() != null) {
      joined = joined.withGrouping(inner.grouping()).withHaving(inner.having());
    }
    return inner.hasLimitOrOffset()
        ? joined.withOrder(inner.order()).withLimitOffset(inner.limit(), inner.offset())
        : joined;
  }

  /** Returns the subquery of {@code condition} with the comparison added to its WHERE, or null. */
  private static @Nullable Select toCorrelatedSubquery(Expr condition) {
    if (condition instanceof Expr.Exists exists && exists.plan() instanceof Select inner) {
      return inner;
    }
    if (condition instanceof Expr.Some some
        && some.comparison() == Op.EQ
        && some.plan() instanceof Select inner) {
      return addOutputEqualities(inner, some.operands());
    }
    for (int operandIndex = 0;
        operandIndex < 2 && Exprs.isCallOf(condition, Op.EQ);
        operandIndex++) {
      if (((Call) condition).getOperand(operandIndex) instanceof Expr.Scalar scalar
          && scalar.plan() instanceof Select inner
          && inner.outputs().getFirst() instanceof ColumnRef) {
        return addOutputEqualities(inner, List.of(((Call) condition).getOperand(1 - operandIndex)));
      }
    }
    return null;
  }

  /** Filters {@code block} to the rows whose outputs equal {@code values}. */
  static Select addOutputEqualities(Select block, List<Expr> values) {
    List<Expr> where = new ArrayList<>(block.where());
    for (int index = 0; index < values.size(); index++) {
      where.add(Exprs.createPredicate(Op.EQ, values.get(index), block.outputs().get(index)));
    }
    return moveAggregatesToHaving(block.withWhere(where));
  }

  /**
   * Adds NOT EXISTS to {@code outer}. Removes from {@code subquery} a table that is self-joined
   * with the outer block on the same column.
   */
  static Select addNotExists(Select outer, Select subquery) {
    Select inner = subquery.withOutputs(List.of(Literal.of(1)));
    for (Expr condition : subquery.where()) {
      for (int operandIndex = 0;
          operandIndex < 2 && Exprs.isJoinCondition(condition);
          operandIndex++) {
        ColumnRef outerColumn = (ColumnRef) Exprs.getChildren(condition).get(operandIndex);
        ColumnRef innerColumn = (ColumnRef) Exprs.getChildren(condition).get(1 - operandIndex);
        String table = BlockRewrites.getTableName(inner, innerColumn.source());
        if (inner.sources().size() > 1
            && !table.isEmpty()
            && table.equals(BlockRewrites.getTableName(outer, outerColumn.source()))
            && innerColumn.index() == outerColumn.index()) {
          inner = removeSource(inner, innerColumn.source(), outerColumn.source());
        }
      }
    }
    return outer.withWhere(
        BlockRewrites.concatLists(outer.where(), List.of(Exprs.createNot(new Expr.Exists(inner)))));
  }

  private static Select removeSource(Select block, int removedSourceId, int replacementSourceId) {
    Select remapped = BlockRewrites.replaceSource(block, removedSourceId, replacementSourceId);
    List<Source> sources = new ArrayList<>(remapped.sources());
    sources.removeIf(source -> source.id() == removedSourceId);
    List<Expr> where = new ArrayList<>(remapped.where());
    where.removeIf(predicate ->
        predicate instanceof Call call
            && call.op() == Op.EQ
            && call.getOperand(0).equals(call.getOperand(1)));
    return remapped.withSources(sources).withWhere(where);
  }
}
