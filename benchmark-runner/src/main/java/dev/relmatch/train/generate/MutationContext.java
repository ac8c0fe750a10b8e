package dev.relmatch.train.generate;

import com.google.common.collect.ImmutableList;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.sql.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A query block to mutate, with the random selection helpers that mutations use.
 *
 * @param nextSourceId greater than every source id in the query
 */
record MutationContext(
    Select select, boolean isRoot, Schema schema, int nextSourceId, Random random) {
  static <T> T chooseElement(List<T> items, Random random) {
    return items.get(random.nextInt(items.size()));
  }

  static <T> List<T> appendElement(List<T> items, T item) {
    return ImmutableList.<T>builder().addAll(items).add(item).build();
  }

  static <T> List<T> removeElement(List<T> items, T item) {
    List<T> remaining = new ArrayList<>(items);
    remaining.remove(item);
    return remaining;
  }

  static <T> List<T> replaceElement(List<T> items, T item, T replacement) {
    List<T> updated = new ArrayList<>(items);
    updated.set(items.indexOf(item), replacement);
    return updated;
  }

  <T> Optional<T> pickRandom(List<T> items) {
    return items.isEmpty() ? Optional.empty() : Optional.of(chooseElement(items, random));
  }

  <T> Optional<T> pickRandom(List<T> items, Predicate<T> predicate) {
    return pickRandom(items.stream().filter(predicate).toList());
  }

  /** The sources that read a table directly. */
  List<Source> getScans() {
    return select.sources().stream().filter(source -> source.plan() instanceof Plan.Scan).toList();
  }

  static Table getTable(Source scan) {
    return ((Plan.Scan) scan.plan()).table();
  }

  /** Every column of every source. */
  List<ColumnRef> getColumns() {
    List<ColumnRef> columns = new ArrayList<>();
    for (Source source : select.sources()) {
      for (int index = 0, width = source.plan().types().size(); index < width; index++) {
        columns.add(source.getColumnRef(index));
      }
    }
    return columns;
  }

  static List<Expr> getColumns(Source source) {
    return IntStream.range(0, source.plan().types().size())
        .<Expr>mapToObj(source::getColumnRef)
        .toList();
  }

  /** Copies {@code select}, adding {@code idOffset} to every source id. */
  static Plan copyWithShiftedIds(Select select, int idOffset) {
    return Plans.rewrite(
        select,
        plan ->
            plan instanceof Select block
                ? block.withSources(
                    Exprs.map(
                        block.sources(),
                        s -> new Source(s.id() + idOffset, s.plan(), s.join(), s.on())))
                : plan,
        e ->
            e instanceof ColumnRef r
                ? new ColumnRef(r.source() + idOffset, r.index(), r.type())
                : e);
  }

  /** Picks a replacement for {@code column}, usually numeric if and only if {@code column} is. */
  Optional<Expr> pickOtherColumn(ColumnRef column) {
    boolean anyType = random.nextInt(4) == 0;
    return pickRandom(
            getColumns(),
            other ->
                !other.equals(column)
                    && (anyType || other.type().isNumeric() == column.type().isNumeric()))
        .map(Expr.class::cast);
  }

  /** A column that a join condition equates with this one. */
  Optional<Expr> pickEquatedColumn(Expr column) {
    return pickRandom(
            select.where(), e -> Exprs.isJoinCondition(e) && Exprs.getChildren(e).contains(column))
        .map(condition -> removeElement(Exprs.getChildren(condition), column).getFirst());
  }

  /** Whether the expression, or a subquery in it, reads the source. */
  static boolean readsSource(Expr expr, Source source) {
    List<Expr> nodes = new ArrayList<>();
    Plans.visit(expr, _ -> {}, nodes::add);
    return nodes.stream().anyMatch(n -> n instanceof ColumnRef ref && ref.source() == source.id());
  }

  static boolean readsSource(Select select, Source source) {
    return readsSource(new Expr.Exists(select), source);
  }

  /** Whether the block only joins, filters and projects, with or without DISTINCT. */
  static boolean isSelectProjectJoin(Select select) {
    return select.grouping() == null && select.order().isEmpty() && !select.hasLimitOrOffset();
  }

  /** Replaces one random expression node of the block for which {@code mutation} is present. */
  Optional<Select> mutateOneExpr(Function<Expr, Optional<Expr>> mutation) {
    return mutateOneExpr(Plans.getExprs(select), mutation);
  }

  /** Replaces one random node within {@code items} for which {@code mutation} is present. */
  Optional<Select> mutateOneExpr(List<Expr> items, Function<Expr, Optional<Expr>> mutation) {
    List<Select> candidates = new ArrayList<>();
    for (Expr item : items) {
      for (Expr updated : enumerateMutations(item, mutation)) {
        candidates.add(withItem(item, updated));
      }
    }
    return pickRandom(candidates);
  }

  private static List<Expr> enumerateMutations(Expr expr, Function<Expr, Optional<Expr>> mutation) {
    List<Expr> mutatedExprs = new ArrayList<>();
    mutation.apply(expr).ifPresent(mutatedExprs::add);
    for (Expr child : Exprs.getChildren(expr)) {
      for (Expr updated : enumerateMutations(child, mutation)) {
        mutatedExprs.add(Exprs.mapChildren(expr, createReplacer(child, updated)));
      }
    }
    return mutatedExprs;
  }

  private Select withItem(Expr item, Expr replacement) {
    return Plans.map(select, UnaryOperator.identity(), createReplacer(item, replacement));
  }

  // Compares by identity, so that an equal expression in another clause is unchanged.
  @SuppressWarnings("ReferenceEquality")
  private static UnaryOperator<Expr> createReplacer(Expr target, Expr replacement) {
    return expr -> expr == target ? replacement : expr;
  }

  /** A block with every use of the source's columns replaced, in subqueries too. */
  static Select withColumns(Select select, Source source, Function<ColumnRef, Expr> replacement) {
    return (Select)
        Plans.rewrite(
            select,
            UnaryOperator.identity(),
            e -> e instanceof ColumnRef r && r.source() == source.id() ? replacement.apply(r) : e);
  }
}
