package dev.relmatch.graph.approximate;

import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import java.util.ArrayList;
import java.util.List;

/**
 * Rewrites to {@code ORDER BY x LIMIT 1}: a single ungrouped MAX or MIN, and {@code WHERE x =
 * (SELECT max(x) ...)} where both blocks have the same filters.
 */
final class MinMaxRewrites {
  private static final Expr ONE = Literal.of(1);

  private MinMaxRewrites() {}

  static Select rewriteAsTopRow(Select block) {
    if (block.hasLimitOrOffset() || !block.order().isEmpty()) {
      return block;
    }
    if (block.grouping() != null && block.grouping().keys().isEmpty()) {
      return rewriteGlobalAggregate(block);
    }
    for (Expr condition : block.grouping() == null ? block.where() : block.having()) {
      for (int operandIndex = 0;
          operandIndex < 2 && Exprs.isCallOf(condition, Op.EQ);
          operandIndex++) {
        Expr value = ((Call) condition).getOperand(operandIndex);
        if (((Call) condition).getOperand(1 - operandIndex) instanceof Expr.Scalar scalar
            && scalar.plan() instanceof Select inner
            && selectsMinOrMax(inner)) {
          Select remainingBlock =
              block
                  .withWhere(BlockRewrites.removeItem(block.where(), condition))
                  .withHaving(BlockRewrites.removeItem(block.having(), condition));
          if (BlockRewrites.normalizeColumnRefs(value, remainingBlock)
                  .equals(BlockRewrites.normalizeColumnRefs(inner.outputs().getFirst(), inner))
              && BlockRewrites.getNormalizedFilters(remainingBlock)
                  .equals(BlockRewrites.getNormalizedFilters(inner))) {
            return limitToTopRow(remainingBlock, value, inner.order().getFirst().descending());
          }
        }
      }
    }
    return block;
  }

  private static Select rewriteGlobalAggregate(Select aggregateBlock) {
    List<Expr> computedOutputs = new ArrayList<>(aggregateBlock.outputs());
    computedOutputs.removeIf(ColumnRef.class::isInstance);
    if (computedOutputs.size() == 1
        && aggregateBlock.having().isEmpty()
        && computedOutputs.getFirst() instanceof Aggregate call
        && call.filter().equals(Literal.TRUE)
        && (call.function().equals(CoreFunctions.MAX)
            || call.function().equals(CoreFunctions.MIN))) {
      Expr value = call.operands().getFirst();
      List<Expr> outputs =
          Exprs.map(aggregateBlock.outputs(), output -> output.equals(call) ? value : output);
      return limitToTopRow(
          aggregateBlock.withGrouping(null).withOutputs(outputs),
          value,
          call.function().equals(CoreFunctions.MAX));
    }
    return aggregateBlock;
  }

  private static boolean selectsMinOrMax(Select block) {
    return ONE.equals(block.limit())
        && block.offset() == null
        && block.order().size() == 1
        && block.order().getFirst().expr().equals(block.outputs().getFirst());
  }

  private static Select limitToTopRow(Select block, Expr key, boolean descending) {
    return block
        .withOrder(List.of(new SortKey(key, descending, !descending)))
        .withLimitOffset(ONE, null);
  }
}
