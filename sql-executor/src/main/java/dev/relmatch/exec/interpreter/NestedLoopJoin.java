package dev.relmatch.exec.interpreter;

import com.google.common.base.Suppliers;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A block's FROM and WHERE, as nested loops that test each condition as early as they can. */
final class NestedLoopJoin {
  /** Above this number of row pairs, an equality uses an index lookup instead of a scan. */
  private static final int INDEX_LOOKUP_THRESHOLD = 200;

  /** Joins one source. {@code equality} gives null unless an index can answer a condition. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Step(
      int sourceIndex,
      Source source,
      CompiledExpr[] on,
      CompiledExpr[] filters,
      Supplier<@Nullable Equality> equality) {}

  /**
   * An equality whose {@code key} reads only the joined source, and whose {@code probe} does not.
   */
  private record Equality(CompiledExpr key, CompiledExpr probe) {}

  /** A source's row indexes by one operand of an equality; {@code probe} is the other operand. */
  private record JoinIndex(Map<Object, List<Integer>> rowIndexesByKey, CompiledExpr probe) {}

  private final PlanInterpreter interpreter;
  private final int[] sourceIds;
  private final @Nullable Object[][] nullRows;
  private final List<Step> steps = new ArrayList<>();
  private final CompiledExpr[] residualFilters;

  NestedLoopJoin(PlanInterpreter interpreter, Select select) {
    this.interpreter = interpreter;
    List<Source> sources = select.sources();
    sourceIds = new int[sources.size()];
    nullRows = new Object[sourceIds.length][];
    BitSet unbound = new BitSet();
    boolean canReorder = true;
    boolean canPushDown = true;
    for (int sourceIndex = 0; sourceIndex < sourceIds.length; sourceIndex++) {
      Source source = sources.get(sourceIndex);
      sourceIds[sourceIndex] = source.id();
      nullRows[sourceIndex] = new Object[source.plan().types().size()];
      canReorder &=
          source.join() == Source.Join.INNER
              && source.on().isEmpty()
              && !SourceReferences.of(source.plan()).getOuterSources().intersects(unbound);
      canPushDown &= source.join() != Source.Join.FULL;
      unbound.set(source.id());
    }
    List<Expr> pendingFilters = new ArrayList<>(select.where());
    List<BitSet> filterDependencies = new ArrayList<>();
    for (Expr filter : pendingFilters) {
      BitSet dependencies = SourceReferences.of(filter).getOuterSources();
      dependencies.and(unbound);
      filterDependencies.add(dependencies);
    }
    for (int step = 0; step < sourceIds.length; step++) {
      int sourceIndex = canReorder ? chooseNextSource(unbound, filterDependencies) : step;
      unbound.clear(sourceIds[sourceIndex]);
      List<Expr> filters = new ArrayList<>();
      for (int index = filterDependencies.size() - 1; canPushDown && index >= 0; index--) {
        filterDependencies.get(index).clear(sourceIds[sourceIndex]);
        if (filterDependencies.get(index).isEmpty()) {
          filterDependencies.remove(index);
          filters.add(0, pendingFilters.remove(index));
        }
      }
      Source source = sources.get(sourceIndex);
      List<Expr> conditions = source.join() == Source.Join.INNER ? filters : source.on();
      steps.add(
          new Step(
              sourceIndex,
              source,
              interpreter.compiler.compileAll(source.on()),
              interpreter.compiler.compileAll(filters),
              Suppliers.<@Nullable Equality>memoize(() -> findEquality(source, conditions))));
    }
    residualFilters = interpreter.compiler.compileAll(pendingFilters);
  }

  /**
   * Returns the first source that is the only unbound dependency of a filter, to avoid a cross
   * product.
   */
  private int chooseNextSource(BitSet unbound, List<BitSet> filterDependencies) {
    BitSet filterableSources = new BitSet();
    for (BitSet dependencies : filterDependencies) {
      if (dependencies.cardinality() == 1) {
        filterableSources.or(dependencies);
      }
    }
    BitSet candidates = filterableSources.isEmpty() ? unbound : filterableSources;
    int sourceIndex = 0;
    while (!candidates.get(sourceIds[sourceIndex])) {
      sourceIndex++;
    }
    return sourceIndex;
  }

  @Nullable Object[][] getNullTuple() {
    return nullRows;
  }

  void bindTuple(@Nullable Object[][] tuple) {
    for (int sourceIndex = 0; sourceIndex < sourceIds.length; sourceIndex++) {
      interpreter.frame[sourceIds[sourceIndex]] = tuple[sourceIndex];
    }
  }

  List<@Nullable Object[][]> computeTuples() {
    List<@Nullable Object[][]> tuples = new ArrayList<>(1);
    tuples.add(nullRows);
    for (Step step : steps) {
      tuples = joinSource(tuples, step);
    }
    if (residualFilters.length == 0) {
      return tuples;
    }
    List<@Nullable Object[][]> filtered = new ArrayList<>();
    for (@Nullable Object[][] tuple : tuples) {
      bindTuple(tuple);
      if (CompiledExpr.areAllTrue(residualFilters, interpreter.frame)) {
        filtered.add(tuple);
      }
    }
    return filtered;
  }

  private List<@Nullable Object[][]> joinSource(List<@Nullable Object[][]> tuples, Step step) {
    Source source = step.source();
    List<@Nullable Object[][]> joined = new ArrayList<>();
    BitSet matched = source.join() == Source.Join.FULL ? new BitSet() : null;
    JoinIndex lookup = tuples.size() > 4 ? buildIndex(step, tuples.size()) : null;
    for (@Nullable Object[][] tuple : tuples) {
      bindTuple(tuple);
      List<@Nullable Object[]> rows = interpreter.getRows(source.plan());
      List<Integer> matchingIndexes =
          lookup == null
              ? null
              : lookup
                  .rowIndexesByKey()
                  .getOrDefault(lookup.probe().evaluate(interpreter.frame), List.of());
      int candidateCount = matchingIndexes == null ? rows.size() : matchingIndexes.size();
      interpreter.stepBudget.consumeSteps(1 + candidateCount);
      boolean hasMatch = false;
      for (int candidateIndex = 0; candidateIndex < candidateCount; candidateIndex++) {
        int index = matchingIndexes == null ? candidateIndex : matchingIndexes.get(candidateIndex);
        interpreter.frame[source.id()] = rows.get(index);
        if (CompiledExpr.areAllTrue(step.on(), interpreter.frame)) {
          hasMatch = true;
          addJoinedTuple(joined, tuple, step, rows.get(index));
          if (matched != null) {
            matched.set(index);
          }
        }
      }
      if (!hasMatch && source.join() != Source.Join.INNER) {
        interpreter.frame[source.id()] = nullRows[step.sourceIndex()];
        addJoinedTuple(joined, tuple, step, nullRows[step.sourceIndex()]);
      }
    }
    if (matched != null) {
      List<@Nullable Object[]> rows = interpreter.getRows(source.plan());
      for (int index = 0; index < rows.size(); index++) {
        if (!matched.get(index)) {
          addJoinedTuple(joined, nullRows, step, rows.get(index));
        }
      }
    }
    return joined;
  }

  private @Nullable JoinIndex buildIndex(Step step, int tupleCount) {
    Source source = step.source();
    if (interpreter.isCorrelated(source.plan())) {
      return null;
    }
    List<@Nullable Object[]> rows = interpreter.getRows(source.plan());
    boolean isSmall = rows.size() < 4 || (long) tupleCount * rows.size() <= INDEX_LOOKUP_THRESHOLD;
    Equality equality = isSmall ? null : step.equality().get();
    if (equality == null) {
      return null;
    }
    interpreter.stepBudget.consumeSteps(8 * (rows.size() + tupleCount));
    Map<Object, List<Integer>> rowIndexesByKey =
        new TreeMap<>(interpreter.comparator.values()::compareForEquality);
    for (int index = 0; index < rows.size(); index++) {
      interpreter.frame[source.id()] = rows.get(index);
      Object value = equality.key().evaluate(interpreter.frame);
      if (value != null) {
        rowIndexesByKey.computeIfAbsent(value, _ -> new ArrayList<>(1)).add(index);
      }
    }
    return new JoinIndex(rowIndexesByKey, equality.probe());
  }

  private @Nullable Equality findEquality(Source source, List<Expr> conditions) {
    for (Expr condition : conditions) {
      for (int operandIndex = 0;
          operandIndex < 2 && Exprs.isCallOf(condition, Op.EQ);
          operandIndex++) {
        Expr key = Exprs.getChildren(condition).get(operandIndex);
        Expr probe = Exprs.getChildren(condition).get(1 - operandIndex);
        BitSet readSources = SourceReferences.of(key).getOuterSources();
        if (readSources.cardinality() == 1
            && readSources.get(source.id())
            && !SourceReferences.of(probe).getOuterSources().get(source.id())) {
          return new Equality(
              interpreter.compiler.compile(key), interpreter.compiler.compile(probe));
        }
      }
    }
    return null;
  }

  private void addJoinedTuple(
      List<@Nullable Object[][]> joined,
      @Nullable Object[][] tuple,
      Step step,
      @Nullable Object[] row) {
    if (CompiledExpr.areAllTrue(step.filters(), interpreter.frame)) {
      interpreter.stepBudget.consumeSteps(2 + tuple.length / 2);
      @Nullable Object[][] extended = tuple.clone();
      extended[step.sourceIndex()] = row;
      joined.add(extended);
    }
  }
}
