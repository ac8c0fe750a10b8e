package dev.relmatch.exec.interpreter;

import dev.relmatch.sql.function.AggregateEvaluators;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.function.FunctionTrait;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.value.AggregateEvaluator;
import dev.relmatch.sql.value.AggregateInput;
import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.CallSite;
import dev.relmatch.sql.value.UnknownValue;
import dev.relmatch.sql.value.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes one aggregate call of a block. */
final class AggregateExecutor {
  private final PlanInterpreter interpreter;
  private final BlockMetadata block;
  private final Aggregate call;
  private final CallSite site;
  private final CompiledExpr filter;
  private final CompiledExpr[] operands;
  private final CompiledExpr[] sortKeys;

  /** The sources that the call reads, if it is a MIN or MAX whose ties matter; otherwise null. */
  private final @Nullable BitSet tieSources;

  AggregateExecutor(
      PlanInterpreter interpreter, BlockMetadata block, Aggregate call, boolean isRoot) {
    this.interpreter = interpreter;
    this.block = block;
    this.call = call;
    this.site =
        interpreter.context.createCallSite(
            call.operands(), interpreter.context.types().getType(call));
    this.filter = interpreter.compiler.compile(call.filter());
    this.operands = interpreter.compiler.compileAll(call.operands());
    this.sortKeys = interpreter.compiler.compileSortKeys(call.order());
    // A MIN or MAX that is only output does not depend on how many rows tie on it.
    this.tieSources =
        BlockMetadata.isMinOrMax(call) && (!isRoot || !block.bareColumns.isEmpty())
            ? SourceReferences.of(call).getOuterSources()
            : null;
  }

  @Nullable Object evaluate(List<@Nullable Object[][]> group) {
    List<BlockRow> inputs = collectInputs(group);
    boolean orderSensitive = !call.function().has(FunctionTrait.ORDER_INSENSITIVE);
    if (call.distinct()) {
      interpreter.stepBudget.consumeSteps(4 * inputs.size());
      List<BlockRow> distinctInputs = new ArrayList<>();
      for (List<BlockRow> duplicates :
          interpreter.comparator.groupByKey(inputs, row -> row.outputs)) {
        distinctInputs.add(
            orderSensitive
                ? interpreter.choices.chooseOne(duplicates, row -> row.outputs)
                : duplicates.getFirst());
      }
      inputs = distinctInputs;
    }
    if (tieSources != null && !inputs.isEmpty()) {
      recordTie(tieSources, findExtremumRows(inputs));
    }
    List<Arguments> rows = new ArrayList<>(inputs.size());
    for (List<BlockRow> tieGroup :
        call.order().isEmpty()
            ? List.of(inputs)
            : interpreter.comparator.sortIntoTieGroups(inputs, call.order(), row -> row.keys)) {
      for (BlockRow input :
          orderSensitive && call.function().getEvaluator() != null && !tieGroup.isEmpty()
              ? interpreter.choices.choosePermutation(tieGroup, row -> row.outputs)
              : tieGroup) {
        rows.add(new Arguments(input.outputs, site));
      }
    }
    return aggregateRows(
        interpreter.operators, call.function(), call.operands(), new AggregateInput(rows, site));
  }

  /** Applies the aggregate {@code function}, for a group or a window frame. */
  static @Nullable Object aggregateRows(
      OperatorEvaluator operators,
      FunctionDefinition function,
      List<Expr> operands,
      AggregateInput input) {
    boolean isKnown = true;
    for (Arguments row : input.rows()) {
      isKnown &= !row.hasUnknown();
    }
    if (!isKnown || !(function.getEvaluator() instanceof AggregateEvaluator evaluator)) {
      return operators.getUnknownResult(new Call(function, operands, input.site().resultType()));
    }
    // The default is NULL for a nullable operand, which plans do not record.
    return input.rows().isEmpty()
            && function.getEmptyResult() == FunctionDefinition.EmptyResult.TYPE_DEFAULT
        ? UnknownValue.INSTANCE
        : evaluator.evaluate(input);
  }

  /** Whether {@code function} skips a row with these {@code operands}. */
  static boolean skipsRow(FunctionDefinition function, Arguments operands) {
    return function.has(FunctionTrait.SKIPS_NULLS) && operands.size() > 0 && operands.isNull(0);
  }

  /** Returns the tuples from which a bare column may be read beside this MIN or MAX. */
  List<@Nullable Object[][]> findExtremumTuples(List<@Nullable Object[][]> group) {
    List<BlockRow> inputs = collectInputs(group);
    if (inputs.isEmpty() || call.distinct() || !call.filter().equals(Literal.TRUE)) {
      return group;
    }
    List<@Nullable Object[][]> tuples = new ArrayList<>();
    for (BlockRow extremumRow : findExtremumRows(inputs)) {
      tuples.add(extremumRow.tuple);
    }
    return tuples;
  }

  /** Returns the tuples of {@code group} that the call reads, with its operands as outputs. */
  List<BlockRow> collectInputs(List<@Nullable Object[][]> group) {
    interpreter.stepBudget.consumeSteps(2 * group.size());
    List<BlockRow> inputs = new ArrayList<>(group.size());
    @Nullable Object[][] frame = interpreter.frame;
    for (@Nullable Object[][] tuple : group) {
      block.join.bindTuple(tuple);
      if (Values.isTrue(filter.evaluate(frame))) {
        BlockRow input = new BlockRow(tuple, List.of());
        input.outputs = CompiledExpr.evaluateAll(operands, frame);
        input.keys = CompiledExpr.evaluateAll(sortKeys, frame);
        if (!skipsRow(call.function(), new Arguments(input.outputs, site))) {
          inputs.add(input);
        }
      }
    }
    return inputs;
  }

  private List<BlockRow> findExtremumRows(List<BlockRow> inputs) {
    return AggregateEvaluators.findExtrema(
        inputs, row -> row.outputs[0], call.name().equals("max"), interpreter.context);
  }

  private void recordTie(BitSet readSources, List<BlockRow> extremumRows) {
    for (BlockRow extremumRow : extremumRows.subList(1, extremumRows.size())) {
      if (!block.haveSameRows(readSources, extremumRows.getFirst().tuple, extremumRow.tuple)) {
        interpreter.events.add(ExecutionEvent.TIE);
      }
    }
  }
}
