package dev.relmatch.train.generate;

import static dev.relmatch.train.generate.MutationContext.appendElement;
import static dev.relmatch.train.generate.MutationContext.removeElement;
import static dev.relmatch.train.generate.MutationContext.replaceElement;

import com.google.common.collect.ImmutableList;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Some;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import java.util.Optional;

/**
 * Substitutions between commonly interchanged SQL idioms. Equivalence depends on the schema's keys
 * and NOT NULL constraints, so these produce the pairs that are hardest to classify.
 */
final class IdiomSubstitutions {
  static final List<PlanMutation> ALL =
      List.of(
          IdiomSubstitutions::replaceTopRowWithExtreme,
          IdiomSubstitutions::replaceExtremeWithTopRow,
          IdiomSubstitutions::replaceTopGroupWithTiedGroups,
          SetOperationMutations::splitFilter,
          IdiomSubstitutions::countColumn,
          IdiomSubstitutions::countRows,
          IdiomSubstitutions::replaceJoinWithIn,
          IdiomSubstitutions::replaceInWithJoin,
          IdiomSubstitutions::rewriteAntiJoin,
          IdiomSubstitutions::replaceSetOperationWithFilter,
          IdiomSubstitutions::addNotNullFilter,
          context -> EquivalentRewrites.shiftBound(context, false),
          IdiomSubstitutions::dropUnreadTable,
          JoinMutations::joinParent,
          ClauseMutations::toggleDistinct);

  private IdiomSubstitutions() {}

  /**
   * Writes {@code ORDER BY x DESC LIMIT 1} as {@code x = (SELECT max(x) ...)}, or as the maximum.
   */
  private static Optional<Select> replaceTopRowWithExtreme(MutationContext context) {
    Select select = context.select();
    if (select.grouping() != null
        || select.order().size() != 1
        || !Literal.of(1).equals(select.limit())
        || select.offset() != null) {
      return Optional.empty();
    }
    SortKey key = select.order().getFirst();
    Select rows = select.withOrder(List.of()).withLimitOffset(null, null);
    Expr value =
        OutputMutations.createAggregate(
            key.descending() ? CoreFunctions.MAX : CoreFunctions.MIN, false, List.of(key.expr()));
    Select extreme = ClauseMutations.withGroupKeys(rows, List.of()).withOutputs(List.of(value));
    if (select.outputs().equals(List.of(key.expr()))) {
      return Optional.of(extreme);
    }
    Expr isExtreme =
        Exprs.createPredicate(
            Op.EQ,
            key.expr(),
            new Expr.Scalar(MutationContext.copyWithShiftedIds(extreme, context.nextSourceId())));
    return Optional.of(rows.withWhere(appendElement(rows.where(), isExtreme)));
  }

  /**
   * Replaces LIMIT 1 with a HAVING condition that retains all groups tied on the first sort key.
   */
  private static Optional<Select> replaceTopGroupWithTiedGroups(MutationContext context) {
    Select select = context.select();
    if (ClauseMutations.getGroupKeys(select).isEmpty()
        || select.order().size() != 1
        || !Literal.of(1).equals(select.limit())) {
      return Optional.empty();
    }
    Expr key = select.order().getFirst().expr();
    Expr topKey =
        new Expr.Scalar(
            MutationContext.copyWithShiftedIds(
                select.withOutputs(List.of(key)), context.nextSourceId()));
    return Optional.of(
        select
            .withOrder(List.of())
            .withLimitOffset(null, null)
            .withHaving(appendElement(select.having(), Exprs.createPredicate(Op.EQ, key, topKey))));
  }

  private static Optional<Select> replaceExtremeWithTopRow(MutationContext context) {
    Select select = context.select();
    if (select.outputs().size() == 1
        && ClauseMutations.getGroupKeys(select).isEmpty()
        && select.outputs().getFirst() instanceof Aggregate call
        && List.of(CoreFunctions.MIN, CoreFunctions.MAX).contains(call.function())) {
      boolean descending = call.function().equals(CoreFunctions.MAX);
      return Optional.of(
          select
              .withGrouping(null)
              .withOutputs(call.operands())
              .withOrder(List.of(new SortKey(call.operands().getFirst(), descending, !descending)))
              .withLimitOffset(Literal.of(1), null));
    }
    return Optional.empty();
  }

  private static Optional<Select> countColumn(MutationContext context) {
    return context.mutateOneExpr(expr ->
        context
            .pickRandom(
                EquivalentRewrites.isCountStar(expr) ? context.getColumns() : List.<ColumnRef>of())
            .map(column ->
                OutputMutations.createAggregate(CoreFunctions.COUNT, false, List.of(column))));
  }

  private static Optional<Select> countRows(MutationContext context) {
    return context.mutateOneExpr(expr ->
        expr instanceof Aggregate call && call.function().equals(CoreFunctions.COUNT)
            ? Optional.of(OutputMutations.createAggregate(CoreFunctions.COUNT, false, List.of()))
            : Optional.empty());
  }

  /** Moves a table that only filters into {@code IN (SELECT ...)}. */
  private static Optional<Select> replaceJoinWithIn(MutationContext context) {
    return context
        .pickRandom(context.getScans())
        .flatMap(scan -> replaceJoinWithIn(context.select(), scan));
  }

  private static Optional<Select> replaceJoinWithIn(Select select, Source scan) {
    List<Expr> scanPredicates =
        select.where().stream().filter(expr -> MutationContext.readsSource(expr, scan)).toList();
    List<Expr> joinConditions = scanPredicates.stream().filter(Exprs::isJoinCondition).toList();
    Select remaining =
        select
            .withSources(removeElement(select.sources(), scan))
            .withWhere(
                select.where().stream().filter(expr -> !scanPredicates.contains(expr)).toList());
    if (joinConditions.size() != 1
        || MutationContext.readsSource(remaining, scan)
        || scan.join() != Source.Join.INNER) {
      return Optional.empty();
    }
    List<Expr> operands = Exprs.getChildren(joinConditions.getFirst());
    Expr inner = operands.get(MutationContext.readsSource(operands.getFirst(), scan) ? 0 : 1);
    Select rows =
        Select.of(
            List.of(scan),
            removeElement(scanPredicates, joinConditions.getFirst()),
            List.of(inner));
    return Optional.of(
        remaining.withWhere(
            appendElement(
                remaining.where(), new Some(Op.EQ, removeElement(operands, inner), rows))));
  }

  private static Optional<Select> replaceInWithJoin(MutationContext context) {
    Select select = context.select();
    return context
        .pickRandom(select.where(), EquivalentRewrites::isSimpleIn)
        .map(in -> {
          Select rows = (Select) ((Some) in).plan();
          return select
              .withSources(concatLists(select.sources(), rows.sources()))
              .withWhere(
                  concatLists(
                      replaceElement(
                          select.where(), in, EquivalentRewrites.createMatchCondition((Some) in)),
                      rows.where()))
              .withDistinct(select.distinct() || context.random().nextBoolean());
        });
  }

  private static <T> List<T> concatLists(List<T> first, List<T> second) {
    return ImmutableList.<T>builder().addAll(first).addAll(second).build();
  }

  /** Rewrites NOT IN as NOT EXISTS, or as a left join with an IS NULL filter. */
  private static Optional<Select> rewriteAntiJoin(MutationContext context) {
    Select select = context.select();
    return context
        .pickRandom(
            select.where(),
            e ->
                Exprs.isCallOf(e, Op.NOT)
                    && EquivalentRewrites.isSimpleIn(Exprs.getChildren(e).getFirst()))
        .map(notIn -> {
          Some in = (Some) Exprs.getChildren(notIn).getFirst();
          Select rows = (Select) in.plan();
          if (rows.sources().size() != 1 || context.random().nextBoolean()) {
            Expr notExists = Exprs.createNot(EquivalentRewrites.toExists(in));
            return select.withWhere(replaceElement(select.where(), notIn, notExists));
          }
          Source inner = rows.sources().getFirst();
          List<Expr> on = appendElement(rows.where(), EquivalentRewrites.createMatchCondition(in));
          Source outer = new Source(inner.id(), inner.plan(), Source.Join.LEFT, on);
          Expr unmatched = Exprs.createPredicate(Op.IS_NULL, rows.outputs().getFirst());
          return select
              .withSources(appendElement(select.sources(), outer))
              .withWhere(replaceElement(select.where(), notIn, unmatched));
        });
  }

  /** Writes INTERSECT as IN, and EXCEPT as NOT IN. */
  private static Optional<Select> replaceSetOperationWithFilter(MutationContext context) {
    Select select = context.select();
    if (MutationContext.isSelectProjectJoin(select)
        && select.where().isEmpty()
        && select.sources().size() == 1
        && select.sources().getFirst().plan() instanceof SetOperation set
        && set.kind() != SetOperation.Kind.UNION
        && set.inputs().size() == 2
        && set.inputs().get(0) instanceof Select first
        && MutationContext.isSelectProjectJoin(first)
        && first.outputs().size() == select.outputs().size()) {
      Expr in = new Some(Op.EQ, first.outputs(), set.inputs().get(1));
      Expr filter = set.kind() == SetOperation.Kind.EXCEPT ? Exprs.createNot(in) : in;
      return Optional.of(
          first
              .withWhere(appendElement(first.where(), filter))
              .withDistinct(context.random().nextBoolean()));
    }
    return Optional.empty();
  }

  private static Optional<Select> addNotNullFilter(MutationContext context) {
    Select select = context.select();
    List<Expr> values =
        concatLists(select.outputs(), select.order().stream().map(SortKey::expr).toList());
    return context
        .pickRandom(values, expr -> expr instanceof ColumnRef && context.random().nextInt(3) == 0)
        .map(column -> EquivalentRewrites.withNotNull(select, column));
  }

  /** Drops a table of which only the column that it is joined on is read. */
  private static Optional<Select> dropUnreadTable(MutationContext context) {
    Select select = context.select();
    return JoinMutations.dropTable(context, false)
        .filter(remaining -> countDistinctColumns(remaining) == countDistinctColumns(select) - 1);
  }

  private static long countDistinctColumns(Select select) {
    ImmutableList.Builder<Expr> nodes = ImmutableList.builder();
    Plans.visit(select, _ -> {}, nodes::add);
    return nodes.build().stream().filter(ColumnRef.class::isInstance).distinct().count();
  }
}
