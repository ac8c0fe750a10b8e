package dev.relmatch.exec.interpreter;

import com.google.common.primitives.Ints;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.value.NotModelledException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Executes a block's GROUP BY, grouping sets included, its HAVING and its aggregates. */
final class GroupingExecutor {
  private final PlanInterpreter interpreter;
  private final BlockMetadata block;
  private final Grouping grouping;
  private final boolean isRoot;
  private final CompiledExpr[] keys;
  private final CompiledExpr[] bareColumns;

  /** For each grouping set, the indexes of the keys that it omits. */
  private final List<BitSet> omittedKeySets = new ArrayList<>();

  /** The aggregates whose operands may fail, which an engine computes even for unused groups. */
  private final List<AggregateExecutor> fallibleAggregates = new ArrayList<>();

  /** The block's only MIN or MAX, if the dialect reads bare columns from its row. */
  private final @Nullable AggregateExecutor minMaxCall;

  GroupingExecutor(
      PlanInterpreter interpreter, BlockMetadata block, Grouping grouping, boolean isRoot) {
    this.interpreter = interpreter;
    this.block = block;
    this.grouping = grouping;
    this.isRoot = isRoot;
    this.keys = interpreter.compiler.compileAll(grouping.keys());
    this.bareColumns = interpreter.compiler.compileAll(block.bareColumns);
    for (List<Integer> set : grouping.sets()) {
      BitSet omittedKeys = new BitSet();
      omittedKeys.set(0, keys.length);
      set.forEach(omittedKeys::clear);
      omittedKeySets.add(omittedKeys);
    }
    if (omittedKeySets.isEmpty()) {
      omittedKeySets.add(BlockRow.NO_KEYS);
    }
    this.minMaxCall =
        block.minMaxCalls.size() == 1
                && interpreter.operators.dialect.getSemantics().readsBareColumnsFromMinMaxRow()
            ? new AggregateExecutor(interpreter, block, block.minMaxCalls.getFirst(), isRoot)
            : null;
  }

  /**
   * Compiles {@code expr} if its value depends on the group in {@code currentRow}, and not only on
   * that group's representative tuple; otherwise returns null.
   */
  @Nullable CompiledExpr compileGroupExpr(Expr expr, Supplier<BlockRow> currentRow) {
    if (expr instanceof Aggregate call) {
      return call.name().equals("grouping") || call.name().equals("grouping_id")
          ? compileGroupingMask(call, currentRow)
          : compileAggregate(call, currentRow);
    }
    if (grouping.sets().isEmpty()) {
      return null;
    }
    int keyIndex = findKeyIndex(expr);
    if (keyIndex >= 0 && !(expr instanceof Literal)) {
      CompiledExpr key = interpreter.compiler.compile(expr);
      return frame -> currentRow.get().omittedKeys.get(keyIndex) ? null : key.evaluate(frame);
    }
    boolean readsKeysInSubquery =
        expr instanceof Expr.Subquery subquery
            && SourceReferences.of(subquery.plan())
                .getOuterSources()
                .intersects(block.localSources);
    return keyIndex >= 0 || readsKeysInSubquery
        ? compileUnsupported("a constant key or a correlated subquery beside grouping sets")
        : null;
  }

  private CompiledExpr compileAggregate(Aggregate call, Supplier<BlockRow> currentRow) {
    AggregateExecutor aggregate = new AggregateExecutor(interpreter, block, call, isRoot);
    if (!interpreter.operators.hasEngine && Exprs.contains(call, PushdownProbes::mayFail)) {
      fallibleAggregates.add(aggregate);
    }
    return _ -> {
      interpreter.stepBudget.consumeSteps(1);
      Object value = aggregate.evaluate(currentRow.get().group);
      block.join.bindTuple(currentRow.get().tuple);
      return value;
    };
  }

  /** Compiles GROUPING: one bit for each operand or, without operands, for each key. */
  private CompiledExpr compileGroupingMask(Aggregate call, Supplier<BlockRow> currentRow) {
    int[] keyIndexes =
        (call.operands().isEmpty() ? grouping.keys() : call.operands())
            .stream().mapToInt(this::findKeyIndex).toArray();
    if (Ints.contains(keyIndexes, -1) || keyIndexes.length >= Integer.SIZE) {
      return compileUnsupported("these arguments of GROUPING");
    }
    return _ -> {
      long mask = 0;
      for (int keyIndex : keyIndexes) {
        mask = 2 * mask + (currentRow.get().omittedKeys.get(keyIndex) ? 1 : 0);
      }
      return mask;
    };
  }

  private CompiledExpr compileUnsupported(String subject) {
    return _ -> {
      throw interpreter.operators.createUnsupported(subject);
    };
  }

  /** Returns the index of the key that is {@code expr} or its collation key, or -1. */
  private int findKeyIndex(Expr expr) {
    for (int index = 0; index < keys.length; index++) {
      Expr key = grouping.keys().get(index);
      if (key.equals(expr)
          || (key instanceof Call call
              && call.op() == Op.COLLATE
              && call.getOperand(0).equals(expr))) {
        return index;
      }
    }
    return -1;
  }

  /** Groups {@code tuples}, and returns the groups that pass {@code having}. */
  List<BlockRow> computeGroups(List<@Nullable Object[][]> tuples, Predicate<BlockRow> having) {
    // Engines differ in whether ROLLUP gives a grand total for empty input.
    NotModelledException.requireModelled(
        grouping.sets().isEmpty() || !tuples.isEmpty(), "grouping sets over empty input");
    fallibleAggregates.forEach(aggregate -> aggregate.collectInputs(tuples));
    List<BlockRow> groups = new ArrayList<>();
    for (BitSet omittedKeys : omittedKeySets) {
      for (List<@Nullable Object[][]> members :
          keys.length == 0 ? List.of(tuples) : partitionTuples(tuples, omittedKeys)) {
        BlockRow group = new BlockRow(chooseRepresentative(members), members);
        group.omittedKeys = omittedKeys;
        if (having.test(group)) {
          groups.add(group);
        }
      }
    }
    return groups;
  }

  private List<List<@Nullable Object[][]>> partitionTuples(
      List<@Nullable Object[][]> tuples, BitSet omittedKeys) {

    interpreter.stepBudget.consumeSteps(4 * tuples.size());
    List<BlockRow> keyedRows = BlockRow.fromTuples(tuples);
    for (BlockRow row : keyedRows) {
      block.join.bindTuple(row.tuple);
      row.keys = CompiledExpr.evaluateAll(keys, interpreter.frame);
      for (int key = omittedKeys.nextSetBit(0); key >= 0; key = omittedKeys.nextSetBit(key + 1)) {
        row.keys[key] = null;
      }
    }
    List<List<@Nullable Object[][]>> partitions = new ArrayList<>();
    for (List<BlockRow> equalRows : interpreter.groupRows(keyedRows, row -> row.keys, isRoot)) {
      List<@Nullable Object[][]> members = new ArrayList<>(equalRows.size());
      for (BlockRow member : equalRows) {
        members.add(member.tuple);
      }
      partitions.add(members);
    }
    return partitions;
  }

  /** Returns the member from which the group's bare columns come. */
  private @Nullable Object[][] chooseRepresentative(List<@Nullable Object[][]> members) {
    if (members.isEmpty()) {
      interpreter.events.add(ExecutionEvent.EMPTY_AGGREGATE);
      if (!block.correlated) {
        interpreter.events.add(ExecutionEvent.EMPTY_UNCORRELATED_AGGREGATE);
      }
      return block.join.getNullTuple();
    }
    if (bareColumns.length == 0 || members.size() == 1) {
      return members.getFirst();
    }
    List<@Nullable Object[][]> candidates =
        minMaxCall == null ? members : minMaxCall.findExtremumTuples(members);
    interpreter.stepBudget.consumeSteps(4 * candidates.size());
    return interpreter.choices.chooseOne(
        candidates,
        tuple -> {
          block.join.bindTuple(tuple);
          return CompiledExpr.evaluateAll(bareColumns, interpreter.frame);
        });
  }
}
