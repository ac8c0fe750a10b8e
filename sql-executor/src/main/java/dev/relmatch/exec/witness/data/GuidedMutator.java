package dev.relmatch.exec.witness.data;

import dev.relmatch.exec.interpreter.StoredValues;
import dev.relmatch.exec.witness.data.ColumnGraph.TableColumn;
import dev.relmatch.exec.witness.data.CoverageTrace.ConditionCoverage;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Mutates one completed database towards its row requirements and uncovered conditions. */
final class GuidedMutator {
  private static final int MAX_DATABASE_SIZE = 400;
  private static final double[] GAP_FACTORS = {1, 1, 1, 1, 2, 3, 0.5, 0.1, 0.01};
  private static final double[] SCALE_FACTORS = {0, -1, 0.5, 2, 10, 100};

  private final ColumnGraph graph;
  private final DatabaseBuilder builder;
  private final SplittableRandom random;
  private final RowReplicator replicator;

  GuidedMutator(ColumnGraph graph, DatabaseBuilder builder) {
    this.graph = graph;
    this.builder = builder;
    this.random = builder.random;
    this.replicator = new RowReplicator(graph, builder);
  }

  /**
   * Satisfies {@code requirements}, which are listed from the scans to the root. Each replicates
   * the rows that the earlier ones added, so the sizes of nested groups multiply.
   *
   * @param maxRowCount the row count above which a requirement is skipped
   */
  void satisfyRequirements(List<RowRequirement> requirements, int maxRowCount) {
    Map<Set<TableColumn>, Integer> satisfiedCounts = new HashMap<>();
    int optionalPercent = 100 * random.nextInt(2) / (requirements.size() + 1);
    for (RowRequirement requirement : requirements) {
      boolean isOptional = requirement.rowCounts.isEmpty();
      if (random.nextInt(100) >= (isOptional ? optionalPercent : 85)) {
        continue;
      }
      int rowCount = isOptional ? 2 : builder.pickRandomElement(requirement.rowCounts);
      // The windows of one block, and the copies of one CTE, need the same rows only once.
      Set<TableColumn> columns = new HashSet<>();
      requirement.distinctKeys.forEach(
          key -> RowConstraint.findCells(key).forEach(cell -> columns.add(graph.getColumn(cell))));
      int satisfiedCount = satisfiedCounts.getOrDefault(columns, 1);
      if (rowCount > satisfiedCount && rowCount <= maxRowCount) {
        addRequiredRows(requirement, rowCount - satisfiedCount + 1, true);
        satisfiedCounts.put(columns, rowCount);
      }
    }
  }

  /** Replicates a row {@code rowCount - 1} times: the first tuple's if {@code usesFirstTuple}. */
  void addRequiredRows(RowRequirement requirement, int rowCount, boolean usesFirstTuple) {
    List<Expr> keys = new ArrayList<>(requirement.distinctKeys);
    Collections.shuffle(keys, random);
    for (Expr key : keys) {
      ColumnRef cell = builder.pickRandomElement(RowConstraint.findCells(key));
      Expr rowKey = key instanceof ColumnRef || !ColumnGraph.readsOneRow(key) ? null : key;
      if (replicateSlot(cell.source(), cell.index(), rowKey, rowCount, usesFirstTuple)) {
        return;
      }
    }
    if (!requirement.slots.isEmpty()) {
      replicateSlot(
          builder.pickRandomElement(requirement.slots), -1, null, rowCount, usesFirstTuple);
    }
  }

  private boolean replicateSlot(
      int slot, int column, @Nullable Expr key, int rowCount, boolean usesFirstTuple) {
    TableUsage usage = builder.layout.slots.get(slot);
    @Nullable Object[] pivot =
        usesFirstTuple ? builder.batches.getFirst().getFirst()[slot] : pickRow(slot);
    return pivot != null
        && replicator.replicateRow(usage, pivot, column, key, rowCount, MAX_DATABASE_SIZE);
  }

  void replicateByCell(ColumnRef cell) {
    replicateSlot(cell.source(), random.nextInt(3) == 0 ? -1 : cell.index(), null, 2, false);
  }

  /** Picks any row of the table of {@code slot}, or the row that a tuple has in that slot. */
  private @Nullable Object @Nullable [] pickRow(int slot) {
    List<@Nullable Object[]> rows = builder.getRows(builder.layout.slots.get(slot));
    @Nullable Object[] tupleRow =
        builder.pickRandomElement(builder.pickRandomElement(builder.batches))[slot];
    return rows.isEmpty()
        ? null
        : random.nextBoolean() && rows.contains(tupleRow)
            ? tupleRow
            : builder.pickRandomElement(rows);
  }

  /** Solves {@code condition}, which is over slots, for a random truth value on existing rows. */
  void solveCondition(Expr condition) {
    TupleBuilder tuple = new TupleBuilder(builder.layout.slots, builder);
    for (ColumnRef cell : RowConstraint.findCells(condition)) {
      @Nullable Object[] row = pickRow(cell.source());
      if (row == null) {
        return;
      }
      tuple.putRow(cell.source(), row, true);
    }
    tuple.protectCellsBefore(0, true);
    if (!Exprs.contains(condition, node -> Exprs.isCallOf(node, Op.OPAQUE))) {
      new ExpressionInverter(tuple, random).solveForTruthValue(condition, random.nextInt(4) > 0);
    }
  }

  /** Changes {@code cell} by the gap between the operands of a comparison that depends on it. */
  void closeGap(ConditionCoverage coverage, ColumnRef cell) {
    double sign = random.nextBoolean() ? 1 : -1;
    double shift = sign * coverage.gap * GAP_FACTORS[random.nextInt(GAP_FACTORS.length)];
    double overshoot = random.nextInt(3) == 0 ? random.nextInt(-1, 2) : 0;
    if (random.nextInt(4) == 0) {
      transformNumbers(cell, Math.pow(coverage.ratio, sign), overshoot);
    } else {
      transformNumbers(cell, 1, shift + overshoot);
    }
  }

  void scaleNumbers(ColumnRef cell) {
    transformNumbers(cell, SCALE_FACTORS[random.nextInt(SCALE_FACTORS.length)], 0);
  }

  /** Applies a linear function to the number or date in one row, or in all rows. */
  private void transformNumbers(ColumnRef cell, double factor, double shift) {
    ColumnDomain domain = builder.layout.getPool(cell).domain;
    for (@Nullable Object[] row : pickRows(cell)) {
      Object value = row[cell.index()];
      Number number = StoredValues.toNumber(value);
      double target = number == null ? shift : number.doubleValue() * factor + shift;
      if (!(Math.abs(target) < 1e12)) {
        continue;
      }
      if (number != null) {
        setCell(
            cell,
            row,
            domain.findNearestValue(Math.rint(target * 1e4) / 1e4, value, random.nextBoolean()));
      } else if (value instanceof String text && DateValues.startsWithDate(text)) {
        setCell(cell, row, domain.coerceValue(DateValues.addDays(text, Math.round(shift))));
      }
    }
  }

  private List<@Nullable Object[]> pickRows(ColumnRef cell) {
    @Nullable Object[] row = pickRow(cell.source());
    return row == null || random.nextInt(4) == 0
        ? builder.getRows(builder.layout.slots.get(cell.source()))
        : Collections.singletonList(row);
  }

  /** Stores a non-null {@code value}, usually also in the cells that join on the old value. */
  private void setCell(ColumnRef cell, @Nullable Object[] row, @Nullable Object value) {
    Object oldValue = row[cell.index()];
    if (value == null) {
      return;
    }
    TableColumn column = graph.getColumn(cell);
    if (oldValue != null && graph.isJoined(column) && random.nextBoolean()) {
      for (TableColumn joined : graph.getJoinedColumns(column)) {
        for (@Nullable Object[] other : builder.getRows(joined.usage())) {
          if (oldValue.equals(other[joined.index()])) {
            other[joined.index()] =
                joined.usage().getPool(joined.index()).domain.coerceValue(value);
          }
        }
      }
    }
    row[cell.index()] = value;
  }

  /** Gives {@code cell} new values that pass the same filters, which also breaks ties. */
  void resampleCells(ColumnRef cell) {
    pickRows(cell).forEach(row -> replicator.resampleCell(graph.getColumn(cell), row));
  }

  /** Overwrites {@code cell} with a value of its pool, or with another row's. */
  void replaceValue(ColumnRef cell) {
    @Nullable Object[] row = pickRow(cell.source());
    @Nullable Object[] other = pickRow(cell.source());
    if (row != null && other != null) {
      setCell(
          cell,
          row,
          random.nextBoolean()
              ? other[cell.index()]
              : builder.layout.getPool(cell).pickValue(random, 9, 30));
    }
  }

  /** Divides the number in {@code cell} between its row and a duplicate, which preserves sums. */
  void splitRow(ColumnRef cell) {
    TableUsage usage = builder.layout.slots.get(cell.source());
    List<@Nullable Object[]> rows = builder.getRows(usage);
    int copyIndex = rows.size();
    @Nullable Object[] row = pickRow(cell.source());
    if (row != null
        && row[cell.index()] instanceof Number number
        && replicator.replicateRow(usage, row, -1, null, 2, MAX_DATABASE_SIZE)) {
      ColumnDomain domain = usage.getPool(cell.index()).domain;
      double half = Math.floor(number.doubleValue() / 2);
      setCell(cell, row, domain.coerceValue(half));
      setCell(cell, rows.get(copyIndex), domain.coerceValue(number.doubleValue() - half));
    }
  }

  void storeNull(ColumnRef cell) {
    if (builder.layout.slots.get(cell.source()).isNullable(cell.index())) {
      for (@Nullable Object[] row : pickRows(cell)) {
        row[cell.index()] = null;
        builder.markNull(row, cell.index());
      }
    }
  }

  void removeRow(ColumnRef cell) {
    List<@Nullable Object[]> rows = builder.getRows(builder.layout.slots.get(cell.source()));
    if (rows.size() > 1) {
      rows.remove(random.nextInt(rows.size()));
    }
  }
}
