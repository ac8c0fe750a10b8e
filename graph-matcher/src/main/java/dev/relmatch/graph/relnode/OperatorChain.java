package dev.relmatch.graph.relnode;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.hint.Hintable;
import org.apache.calcite.rel.hint.RelHint;
import org.jspecify.annotations.Nullable;

/**
 * The operators of one query block, from the top down. The topmost has the hint {@code
 * query_block}, and is a Project above {@code sort} if some sort keys are not outputs.
 *
 * @param outputs the block's outputs, followed by its other sort keys
 * @param aggregate its input is the Project of its keys and arguments
 * @param from a left-deep tree of joins, one source, or a single row if the block has no FROM
 */
public record OperatorChain(
    @Nullable Sort sort,
    @Nullable Aggregate distinct,
    Project outputs,
    @Nullable Filter having,
    @Nullable Aggregate aggregate,
    @Nullable Filter where,
    RelNode from) {
  static final String ROOT_HINT = "query_block";
  static final List<RelHint> ROOT_HINTS = List.of(RelHint.builder(ROOT_HINT).build());
  static final String BARE_COLUMN_PREFIX = "bare$";

  /** Whether {@code rel} is the topmost operator of a block. */
  public static boolean isRoot(RelNode rel) {
    return rel instanceof Hintable hintable && hintable.getHints().containsAll(ROOT_HINTS);
  }

  /** Whether {@code call} only reads its first argument from one row of the group. */
  public static boolean isBareColumn(AggregateCall call) {
    return call.getName() != null && call.getName().startsWith(BARE_COLUMN_PREFIX);
  }

  /** Decomposes the block whose topmost operator is {@code root}. */
  public static OperatorChain of(RelNode root) {
    RelNode top = root.getInput(0) instanceof Sort input && !isRoot(input) ? input : root;
    Sort sort = top instanceof Sort operator ? operator : null;
    Aggregate distinct = getInput(sort, top) instanceof Aggregate operator ? operator : null;
    Project outputs = (Project) getInput(distinct, getInput(sort, top));
    Filter filter = outputs.getInput() instanceof Filter operator ? operator : null;
    RelNode input = getInput(filter, outputs.getInput());
    if (!(input instanceof Aggregate aggregate) || isRoot(input)) {
      return new OperatorChain(sort, distinct, outputs, null, null, filter, input);
    }
    RelNode rows = aggregate.getInput().getInput(0);
    Filter where = rows instanceof Filter operator ? operator : null;
    return new OperatorChain(
        sort, distinct, outputs, filter, aggregate, where, getInput(where, rows));
  }

  /** Returns the input of {@code operator}, or {@code fallback} if it is null. */
  private static RelNode getInput(@Nullable RelNode operator, RelNode fallback) {
    return operator == null ? fallback : operator.getInput(0);
  }
}
