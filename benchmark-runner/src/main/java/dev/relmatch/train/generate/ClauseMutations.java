package dev.relmatch.train.generate;

import static dev.relmatch.train.generate.MutationContext.appendElement;
import static dev.relmatch.train.generate.MutationContext.removeElement;
import static dev.relmatch.train.generate.MutationContext.replaceElement;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import java.util.List;
import java.util.Optional;

/** Mutations of GROUP BY, DISTINCT, ORDER BY and LIMIT. */
final class ClauseMutations {
  private ClauseMutations() {}

  static List<Expr> getGroupKeys(Select select) {
    Grouping grouping = select.grouping();
    return grouping == null ? List.of() : grouping.keys();
  }

  static Select withGroupKeys(Select select, List<Expr> keys) {
    return select.withGrouping(Grouping.of(keys));
  }

  /**
   * Replaces a group key, usually with an output column, as in grouping by a name instead of an id.
   */
  static Optional<Select> replaceGroupKey(MutationContext context) {
    Select select = context.select();
    List<Expr> keys = getGroupKeys(select);
    Optional<Expr> replacement =
        context
            .pickRandom(select.outputs(), e -> e instanceof ColumnRef && !keys.contains(e))
            .filter(_ -> context.random().nextInt(4) > 0)
            .or(() -> context.pickRandom(context.getColumns()));
    return context
        .pickRandom(keys)
        .flatMap(key ->
            replacement.map(column -> withGroupKeys(select, replaceElement(keys, key, column))));
  }

  static Optional<Select> dropGroupKey(MutationContext context) {
    Select select = context.select();
    return context
        .pickRandom(
            getGroupKeys(select), _ -> getGroupKeys(select).size() > 1 || select.having().isEmpty())
        .map(key -> withGroupKeys(select, removeElement(getGroupKeys(select), key)));
  }

  static Optional<Select> addGroupKey(MutationContext context) {
    Select select = context.select();
    return context
        .pickRandom(
            context.getColumns(),
            column -> select.grouping() != null && !getGroupKeys(select).contains(column))
        .map(column -> withGroupKeys(select, appendElement(getGroupKeys(select), column)));
  }

  static Optional<Select> toggleDistinct(MutationContext context) {
    Select select = context.select();
    return Optional.of(select.withDistinct(!select.distinct()))
        .filter(_ -> context.isRoot() && select.grouping() == null && !select.hasLimitOrOffset());
  }

  static Optional<Select> reverseOrder(MutationContext context) {
    List<SortKey> order = context.select().order();
    return context
        .pickRandom(order)
        .map(k -> replaceElement(order, k, new SortKey(k.expr(), !k.descending(), !k.nullsFirst())))
        .map(context.select()::withOrder);
  }

  static Optional<Select> replaceSortKey(MutationContext context) {
    List<SortKey> order = context.select().order();
    return context
        .pickRandom(order)
        .flatMap(key ->
            context
                .pickRandom(context.getColumns())
                .map(c -> replaceElement(order, key, key.withExpr(c))))
        .map(context.select()::withOrder);
  }

  static Optional<Select> dropOrder(MutationContext context) {
    return Optional.of(context.select().withOrder(List.of()));
  }

  static Optional<Select> mutateLimit(MutationContext context) {
    Select select = context.select();
    if (select.order().isEmpty() && context.random().nextInt(8) > 0) {
      return Optional.empty();
    }
    boolean dropsLimit = select.hasLimitOrOffset() && context.random().nextBoolean();
    Expr limit = Literal.of(select.hasLimitOrOffset() ? 2 + context.random().nextInt(9) : 1);
    return Optional.of(
        dropsLimit
            ? select.withLimitOffset(null, null)
            : select.withLimitOffset(limit, select.offset()));
  }
}
