package dev.relmatch.train.generate;

import static dev.relmatch.train.generate.MutationContext.appendElement;
import static dev.relmatch.train.generate.MutationContext.getColumns;
import static dev.relmatch.train.generate.MutationContext.removeElement;
import static dev.relmatch.train.generate.MutationContext.replaceElement;

import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Some;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Rewrites intended to preserve semantics. They are not trusted: a label still requires a proof.
 */
final class EquivalentRewrites {
  static final List<PlanMutation> ALL =
      List.of(
          EquivalentRewrites::substituteEquatedColumn,
          EquivalentRewrites::pushFilterIntoSubquery,
          EquivalentRewrites::pullHavingIntoOuterBlock,
          EquivalentRewrites::replaceDistinctWithGroupBy,
          EquivalentRewrites::groupByDependentColumn,
          EquivalentRewrites::countNotNullColumn,
          EquivalentRewrites::replaceCountWithSum,
          EquivalentRewrites::negateTwice,
          context -> shiftBound(context, true),
          EquivalentRewrites::addImpliedNotNull,
          EquivalentRewrites::replaceInWithExists,
          EquivalentRewrites::toggleRedundantDistinct);

  private EquivalentRewrites() {}

  private static Optional<Select> substituteEquatedColumn(MutationContext context) {
    List<Expr> items = new ArrayList<>(context.select().outputs());
    items.addAll(ClauseMutations.getGroupKeys(context.select()));
    items.addAll(FilterMutations.getFilters(context));
    return context.mutateOneExpr(
        items,
        expr ->
            context
                .pickEquatedColumn(expr)
                .filter(other -> other.type().hasSameFamily(expr.type())));
  }

  /** Moves a filter on one table into a subquery in FROM. */
  private static Optional<Select> pushFilterIntoSubquery(MutationContext context) {
    Select select = context.select();
    List<Select> candidates = new ArrayList<>();
    for (Source scan : context.getScans()) {
      for (Expr filter : select.where()) {
        if (scan.join() == Source.Join.INNER
            && removeElement(select.sources(), scan).stream()
                .noneMatch(s -> MutationContext.readsSource(filter, s))) {
          Source inner = Source.ofInner(context.nextSourceId(), scan.plan());
          Select filtered =
              MutationContext.withColumns(
                  Select.of(List.of(inner), List.of(filter), getColumns(inner)),
                  scan,
                  ref -> inner.getColumnRef(ref.index()));
          candidates.add(
              select
                  .withSources(
                      replaceElement(select.sources(), scan, Source.ofInner(scan.id(), filtered)))
                  .withWhere(removeElement(select.where(), filter)));
        }
      }
    }
    return context.pickRandom(candidates);
  }

  /** Moves a HAVING comparison into the WHERE of a block around the grouping. */
  private static Optional<Select> pullHavingIntoOuterBlock(MutationContext context) {
    Select select = context.select();
    if (select.distinct() || select.hasLimitOrOffset() || !select.order().isEmpty()) {
      return Optional.empty();
    }
    return context
        .pickRandom(
            select.having(),
            e -> e instanceof Call c && c.op().isComparison() && c.getOperand(1) instanceof Literal)
        .map(Call.class::cast)
        .map(comparison -> {
          int columnCount = select.outputs().size();
          Source groups =
              Source.ofInner(
                  context.nextSourceId(),
                  select
                      .withHaving(removeElement(select.having(), comparison))
                      .withOutputs(appendElement(select.outputs(), comparison.getOperand(0))));
          Expr filter =
              Exprs.createPredicate(
                  comparison.op(), groups.getColumnRef(columnCount), comparison.getOperand(1));
          return Select.of(
              List.of(groups), List.of(filter), getColumns(groups).subList(0, columnCount));
        });
  }

  private static Optional<Select> replaceDistinctWithGroupBy(MutationContext context) {
    Select select = context.select();
    return Optional.of(ClauseMutations.withGroupKeys(select.withDistinct(false), select.outputs()))
        .filter(_ -> select.distinct() && MutationContext.isSelectProjectJoin(select))
        .filter(_ -> select.outputs().stream().allMatch(ColumnRef.class::isInstance));
  }

  private static Optional<Select> groupByDependentColumn(MutationContext context) {
    List<Expr> keys = ClauseMutations.getGroupKeys(context.select());
    return context
        .pickRandom(context.getScans(), scan -> hasPrimaryKeyAmong(scan, keys))
        .flatMap(scan -> context.pickRandom(context.select().outputs(), getColumns(scan)::contains))
        .map(
            column -> ClauseMutations.withGroupKeys(context.select(), appendElement(keys, column)));
  }

  private static boolean hasPrimaryKeyAmong(Source scan, List<Expr> exprs) {
    return MutationContext.getTable(scan).keys().stream()
        .filter(key -> key.primary() && key.guaranteed())
        .anyMatch(key -> key.columns().stream().map(scan::getColumnRef).allMatch(exprs::contains));
  }

  private static Optional<Select> countNotNullColumn(MutationContext context) {
    List<Expr> notNullColumns = new ArrayList<>();
    for (Source scan : context.getScans()) {
      for (int index = 0; index < MutationContext.getTable(scan).columns().size(); index++) {
        if (scan.join() == Source.Join.INNER
            && MutationContext.getTable(scan).columns().get(index).notNull()) {
          notNullColumns.add(scan.getColumnRef(index));
        }
      }
    }
    return context.mutateOneExpr(expr ->
        isCountStar(expr)
            ? context
                .pickRandom(notNullColumns)
                .map(c -> OutputMutations.createAggregate(CoreFunctions.COUNT, false, List.of(c)))
            : Optional.empty());
  }

  static boolean isCountStar(Expr expr) {
    return expr instanceof Aggregate call
        && call.operands().isEmpty()
        && call.filter().equals(Literal.TRUE);
  }

  /** Applies only under GROUP BY, where no group is empty. */
  private static Optional<Select> replaceCountWithSum(MutationContext context) {
    Expr sum = OutputMutations.createAggregate(CoreFunctions.SUM, false, List.of(Literal.of(1)));
    boolean hasGroupKeys = !ClauseMutations.getGroupKeys(context.select()).isEmpty();
    return context.mutateOneExpr(
        expr -> Optional.of(sum).filter(_ -> hasGroupKeys && isCountStar(expr)));
  }

  private static Optional<Select> negateTwice(MutationContext context) {
    return context.mutateOneExpr(
        FilterMutations.getFilters(context),
        expr ->
            expr instanceof Call call && call.op().isComparison()
                ? Optional.of(Exprs.createNot(FilterMutations.withOp(call, call.op().getNegated())))
                : Optional.empty());
  }

  /** Writes {@code n > 5} as {@code n >= 6}, which is the same only for integers. */
  static Optional<Select> shiftBound(MutationContext context, boolean integerOperand) {
    return context.mutateOneExpr(expr -> {
      if (expr instanceof Call call
          && FilterMutations.isInequality(call.op())
          && call.getOperand(0).type().isInteger() == integerOperand
          && call.getOperand(1) instanceof Literal literal
          && literal.value() instanceof Long bound) {
        long shifted = bound + (call.op() == Op.GT || call.op() == Op.LE ? 1 : -1);
        Op op = FilterMutations.toggleStrictness(call.op());
        return Optional.of(Exprs.createPredicate(op, call.getOperand(0), Literal.of(shifted)));
      }
      return Optional.empty();
    });
  }

  private static Optional<Select> addImpliedNotNull(MutationContext context) {
    return context
        .pickRandom(
            context.select().where(), e -> e instanceof Call call && call.op().isComparison())
        .map(comparison -> withNotNull(context.select(), Exprs.getChildren(comparison).getFirst()));
  }

  static Select withNotNull(Select select, Expr value) {
    return select.withWhere(
        appendElement(select.where(), Exprs.createNot(Exprs.createPredicate(Op.IS_NULL, value))));
  }

  private static Optional<Select> replaceInWithExists(MutationContext context) {
    List<Expr> where = context.select().where();
    return context
        .pickRandom(where, EquivalentRewrites::isSimpleIn)
        .map(in -> context.select().withWhere(replaceElement(where, in, toExists((Some) in))));
  }

  /** Whether {@code expr} is {@code value IN (SELECT ...)} over a select-project-join block. */
  static boolean isSimpleIn(Expr expr) {
    return expr instanceof Some some
        && some.comparison() == Op.EQ
        && some.operands().size() == 1
        && some.plan() instanceof Select select
        && MutationContext.isSelectProjectJoin(select);
  }

  /** The condition under which a row of the subquery matches. */
  static Expr createMatchCondition(Some in) {
    return Exprs.createPredicate(
        Op.EQ, in.operands().getFirst(), ((Select) in.plan()).outputs().getFirst());
  }

  static Expr toExists(Some in) {
    Select rows = (Select) in.plan();
    return new Expr.Exists(rows.withWhere(appendElement(rows.where(), createMatchCondition(in))));
  }

  private static Optional<Select> toggleRedundantDistinct(MutationContext context) {
    Select select = context.select();
    List<Expr> keys = ClauseMutations.getGroupKeys(select);
    boolean unique =
        select.grouping() != null
            ? select.outputs().containsAll(keys)
            : select.sources().stream()
                .allMatch(
                    s -> s.plan() instanceof Plan.Scan && hasPrimaryKeyAmong(s, select.outputs()));
    return unique ? Optional.of(select.withDistinct(!select.distinct())) : Optional.empty();
  }
}
