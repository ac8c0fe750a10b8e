package dev.relmatch.sql.bind;

import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Frame;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites QUALIFY, DISTINCT ON, LIMIT BY and WITH TIES as a block that filters on the window
 * functions of an inner block.
 */
final class WindowFilter {
  private WindowFilter() {}

  /** Creates {@code row_number() = 1} over {@code partition} and {@code order}. */
  static Expr createFirstRowPredicate(List<Expr> partition, List<SortKey> order) {
    return createRowNumberPredicate(Op.EQ, Literal.of(1), partition, order);
  }

  /** Compares {@code row_number()} over {@code partition} and {@code order} with {@code count}. */
  static Expr createRowNumberPredicate(
      Op comparison, Expr count, List<Expr> partition, List<SortKey> order) {
    List<SortKey> partitionOrder =
        order.stream().filter(key -> !partition.contains(key.expr())).toList();
    return Exprs.createPredicate(
        comparison,
        createRankingFunction(CoreFunctions.ROW_NUMBER, partition, partitionOrder),
        count);
  }

  /** Creates {@code rank() <= count} over {@code order}, or TRUE if {@code count} is null. */
  static Expr createTopRankPredicate(@Nullable Expr count, List<SortKey> order) {
    if (count == null) {
      return Literal.TRUE;
    }

    return Exprs.createPredicate(
        Op.LE, createRankingFunction(CoreFunctions.RANK, List.of(), order), count);
  }

  private static Expr createRankingFunction(
      FunctionDefinition function, List<Expr> partition, List<SortKey> order) {
    return WindowBinder.requireNoNestedWindow(
        new Expr.Window(
            function,
            List.of(),
            false,
            Literal.TRUE,
            partition,
            order,
            Frame.DEFAULT,
            Type.INTEGER));
  }

  /**
   * Returns {@code block} without DISTINCT and ORDER BY, with its sort keys and {@code condition}
   * appended as outputs.
   */
  static Select projectCondition(Select block, Expr condition) {
    List<Expr> outputs = new ArrayList<>(block.outputs());
    block.order().forEach(key -> outputs.add(key.expr()));
    outputs.add(condition);
    return block.withOutputs(outputs).withOrder(List.of()).withDistinct(false);
  }

  /**
   * Filters an {@link #projectCondition} block on its last output and restores the outputs,
   * DISTINCT and ORDER BY of {@code original}.
   */
  static Select filterOnCondition(Select innerSelect, Select original, BindingContext context) {
    Source source = Source.ofInner(context.allocateSourceId(), innerSelect);
    List<Type> types = innerSelect.types();
    List<Expr> columns = new ArrayList<>();
    for (Type type : types) {
      columns.add(new Expr.ColumnRef(source.id(), columns.size(), type));
    }
    int outputCount = original.outputs().size();
    List<SortKey> keys = new ArrayList<>();
    for (SortKey key : original.order()) {
      int outputIndex = original.outputs().indexOf(key.expr());
      keys.add(
          key.withExpr(columns.get(outputIndex >= 0 ? outputIndex : outputCount + keys.size())));
    }
    return Select.of(List.of(source), List.of(columns.getLast()), columns.subList(0, outputCount))
        .withDistinct(original.distinct())
        .withOrder(keys);
  }
}
