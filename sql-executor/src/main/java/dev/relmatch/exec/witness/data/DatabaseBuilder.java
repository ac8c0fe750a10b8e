package dev.relmatch.exec.witness.data;

import dev.relmatch.exec.interpreter.CandidateAbortedException;
import dev.relmatch.exec.interpreter.OperatorEvaluator;
import dev.relmatch.exec.interpreter.StepBudget;
import dev.relmatch.sql.plan.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A database under construction. A null cell is unset, unless it is marked as SQL NULL. */
@SuppressWarnings("ReferenceEquality") // Rows are compared by identity.
final class DatabaseBuilder {
  private static final int[] CARDINALITIES = {1, 2, 2, 3, 4, 6, 9, 9, 12, 30};

  /** Up to this row count, a key's next value is random; above it, sequential. */
  private static final int RANDOM_KEY_ROW_LIMIT = 12;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Cell(@Nullable Object[] row, int column) {}

  final SplittableRandom random;
  final StepBudget stepBudget;
  final SlotLayout layout;

  /** The tuples of each batch, as their rows by slot. */
  final List<List<@Nullable Object[][]>> batches = new ArrayList<>();

  boolean allowsNulls;
  int edgeCasePercent;

  /** The minimum number of distinct values from which a column's values are sampled. */
  int minCardinality;

  final OperatorEvaluator operators;
  private final long seed;
  private final List<List<@Nullable Object[]>> tables = new ArrayList<>();
  private final List<Cell> nullCells = new ArrayList<>();

  DatabaseBuilder(
      SlotLayout layout,
      OperatorEvaluator operators,
      StepBudget stepBudget,
      SplittableRandom random) {
    this.layout = layout;
    this.operators = operators;
    this.stepBudget = stepBudget;
    this.random = random;
    this.seed = random.nextLong();
  }

  /** Copies the rows and batches of the completed builder {@code other}. */
  void copyFrom(DatabaseBuilder other) {
    IdentityHashMap<@Nullable Object[], @Nullable Object[]> copies = new IdentityHashMap<>();
    for (TableUsage usage : layout.usages) {
      BitSet readColumns = usage.readColumns;
      for (@Nullable Object[] row : other.getRows(usage)) {
        stepBudget.consumeSteps(5);
        @Nullable Object[] copy = row.clone();
        copies.put(row, copy);
        getRows(usage).add(copy);
        for (int column = readColumns.nextSetBit(0);
            column >= 0;
            column = readColumns.nextSetBit(column + 1)) {
          if (row[column] == null) {
            markNull(copy, column);
          }
        }
      }
    }
    for (List<@Nullable Object[][]> batch : other.batches) {
      List<@Nullable Object[][]> tuples = new ArrayList<>(batch.size());
      for (@Nullable Object[][] tuple : batch) {
        @Nullable Object[][] rows = new Object[tuple.length][];
        Arrays.setAll(rows, slot -> copies.get(tuple[slot]));
        tuples.add(rows);
      }
      batches.add(tuples);
    }
  }

  void addBatch(List<TupleBuilder> batch) {
    stepBudget.consumeSteps(10 * batch.size());
    List<@Nullable Object[][]> tuples = new ArrayList<>(batch.size());
    batch.forEach(tuple -> tuples.add(tuple.rows));
    batches.add(tuples);
  }

  <T> T pickRandomElement(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  List<@Nullable Object[]> getRows(TableUsage usage) {
    while (tables.size() <= usage.tableIndex) {
      tables.add(new ArrayList<>());
    }
    return tables.get(usage.tableIndex);
  }

  int getRowCount() {
    return tables.stream().mapToInt(List::size).sum();
  }

  /** Adds a row to each queried table that has none. */
  void populateEmptyTables() {
    for (TableUsage usage : layout.slots) {
      if (getRows(usage).isEmpty()) {
        addRow(usage);
      }
    }
  }

  /** Returns the value of {@code expr} on {@code frame}, or null if it is NULL or fails. */
  @Nullable Object evaluate(Expr expr, @Nullable Object[][] frame) {
    try {
      return operators.evaluate(expr, frame);
    } catch (CandidateAbortedException _) {
      stepBudget.consumeSteps(1);
      return null;
    }
  }

  /** Adds a row, with values only where a CHECK needs them. */
  @Nullable Object[] addRow(TableUsage usage) {
    @Nullable Object[] row = createCheckedRow(usage);
    getRows(usage).add(row);
    return row;
  }

  private @Nullable Object[] createCheckedRow(TableUsage usage) {
    stepBudget.consumeSteps(10);
    @Nullable Object[] row = usage.createTemplateRow();
    satisfyChecks(usage, row);
    BitSet checkColumns = usage.constraints.checkColumns;
    for (int column = checkColumns.nextSetBit(0);
        column >= 0;
        column = checkColumns.nextSetBit(column + 1)) {
      // Solving a CHECK yields few values, which a key soon exhausts, so try nearby values.
      for (int attempt = 0;
          attempt < 20
              && usage.constraints.uniqueColumns.get(column)
              && row[column] != null
              && containsValue(usage, column, row[column]);
          attempt++) {
        Object variant =
            usage
                .constraints
                .domains
                .get(column)
                .coerceValue(
                    BoundaryValues.perturbValue(row[column], getRows(usage).size(), random));
        row[column] =
            variant != null && allowsValue(usage, column, variant) ? variant : row[column];
      }
    }
    return row;
  }

  void satisfyChecks(TableUsage usage, @Nullable Object[] row) {
    if (!usage.constraints.checks.isEmpty()) {
      TupleBuilder tuple = new TupleBuilder(List.of(usage), this);
      tuple.putRow(0, row, true);
      new RowConstraintSolver(tuple, random, random, RowConstraintSolver.TargetAtom.NONE)
          .satisfyConstraint(usage.constraints.checkConstraint, true);
    }
  }

  /**
   * Whether {@code value} passes the single-column CHECKs of {@code column} and of the column that
   * it references.
   */
  boolean allowsValue(TableUsage usage, int column, Object value) {
    ForeignKeyMapping foreignKey = usage.findForeignKeyWithChecks(column);
    if (foreignKey != null
        && !passesColumnChecks(foreignKey.getParent(), foreignKey.getParentColumn(column), value)) {
      return false;
    }
    return passesColumnChecks(usage, column, value);
  }

  private boolean passesColumnChecks(TableUsage usage, int column, Object value) {
    if (!usage.constraints.checkColumns.get(column)) {
      return true;
    }
    @Nullable Object[] row = new Object[usage.constraints.domains.size()];
    row[column] = usage.constraints.domains.get(column).coerceValue(value);
    return CandidateDatabase.passesChecks(
        usage.constraints.getColumnChecks(column), row, operators, stepBudget);
  }

  boolean passesChecks(TableUsage usage, @Nullable Object[] row) {
    return CandidateDatabase.passesChecks(usage.constraints.checks, row, operators, stepBudget);
  }

  void markNull(@Nullable Object[] row, int column) {
    nullCells.add(new Cell(row, column));
  }

  boolean isMarkedNull(@Nullable Object[] row, int column) {
    for (int index = nullCells.size() - 1; index >= 0; index--) {
      if (nullCells.get(index).row() == row && nullCells.get(index).column() == column) {
        return true;
      }
    }
    return false;
  }

  /** Picks a value for {@code column}; for a unique column, an unused one. */
  Object pickValue(TableUsage usage, int column) {
    ForeignKeyMapping foreignKey = usage.findForeignKeyWithChecks(column);
    if (foreignKey != null && !usage.constraints.checkColumns.get(column)) {
      List<@Nullable Object[]> parents = getRows(foreignKey.getParent());
      boolean reusesParent =
          !parents.isEmpty()
              && !usage.constraints.uniqueColumns.get(column)
              && random.nextBoolean();
      @Nullable Object[] parent =
          reusesParent
              ? parents.get(random.nextInt(parents.size()))
              : createCheckedRow(foreignKey.getParent());
      Object value =
          usage
              .constraints
              .domains
              .get(column)
              .coerceValue(parent[foreignKey.getParentColumn(column)]);
      if (value != null) {
        return value;
      }
    }
    // A unique index on an expression may cover any column.
    if (usage.constraints.uniqueColumns.get(column)
        || (!usage.table.otherConstraints().isEmpty()
            && (!usage.readColumns.get(column) || (seed & 1) == 0))) {
      return pickUnusedValue(usage, column);
    }
    stepBudget.consumeSteps(3);
    // A column's cardinality is fixed per database; a low one produces duplicates and ties.
    long hash = (seed + usage.tableIndex * 1009L + column) * 0x9E3779B97F4A7C15L;
    int cardinality = CARDINALITIES[(int) ((hash >>> 33) % CARDINALITIES.length)];
    return usage
        .getPool(column)
        .pickValue(random, Math.max(cardinality, minCardinality), edgeCasePercent);
  }

  Object pickUnusedValue(TableUsage usage, int column) {
    List<@Nullable Object[]> rows = getRows(usage);
    ValuePool pool = usage.getPool(column);
    int rowCount = rows.size();
    Object value =
        rowCount <= RANDOM_KEY_ROW_LIMIT
            ? pool.pickValue(random, rowCount + 3, edgeCasePercent / 2)
            : pool.getSimpleValue(rowCount + 3);
    for (int attempt = 0; attempt < 20 && containsValue(usage, column, value); attempt++) {
      value = pool.getSimpleValue(random.nextInt((rowCount + 3) << (attempt / 2)));
    }
    return value;
  }

  private boolean containsValue(TableUsage usage, int column, Object value) {
    List<@Nullable Object[]> rows = getRows(usage);
    stepBudget.consumeSteps(2 + rows.size() / 8);
    for (@Nullable Object[] row : rows) {
      if (usage.constraints.areValuesEqual(column, row[column], value)) {
        return true;
      }
    }
    return false;
  }

  /** Returns another row of the table that equals {@code row} on a key, or null. */
  @Nullable Object @Nullable [] findDuplicate(TableUsage usage, @Nullable Object[] row) {
    List<@Nullable Object[]> rows = getRows(usage);
    stepBudget.consumeSteps(1 + rows.size() / 4);
    for (@Nullable Object[] other : rows) {
      if (other != row && usage.constraints.hasKeyConflict(row, other)) {
        return other;
      }
    }
    return null;
  }

  /** Merges {@code row} into its duplicate, if any, and returns the remaining row. */
  @Nullable Object[] mergeDuplicate(TableUsage usage, @Nullable Object[] row) {
    @Nullable Object[] duplicate = findDuplicate(usage, row);
    if (duplicate == null) {
      return row;
    }
    for (int column = 0; column < row.length; column++) {
      if (duplicate[column] == null && !isMarkedNull(duplicate, column)) {
        duplicate[column] = row[column];
      }
    }
    getRows(usage).remove(row);
    return duplicate;
  }

  /** Computes the generated columns and returns the completed database. */
  CandidateDatabase build() {
    for (TableUsage usage : layout.usages) {
      if (!usage.constraints.generatedColumns.isEmpty()) {
        for (@Nullable Object[] row : getRows(usage)) {

          for (Map.Entry<Integer, Expr> column : usage.constraints.generatedColumns.entrySet()) {
            Object value = operators.evaluate(column.getValue(), new Object[][] {row});
            Object coerced = usage.constraints.domains.get(column.getKey()).coerceValue(value);
            row[column.getKey()] = coerced == null ? value : coerced;
          }
        }
      }
    }
    return new CandidateDatabase(layout, tables, operators, stepBudget);
  }
}
