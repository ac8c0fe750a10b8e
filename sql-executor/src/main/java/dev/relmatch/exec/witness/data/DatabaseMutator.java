package dev.relmatch.exec.witness.data;

import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.schema.Key;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Small mutations of a completed database, each far cheaper than generating a tuple. */
final class DatabaseMutator {
  private final SlotLayout layout;
  private final SplittableRandom random;

  /**
   * The read columns, by their first slot. Unfiltered columns are listed twice, for double weight.
   */
  private final List<ColumnRef> columns = new ArrayList<>();

  private final List<ColumnRef> nullableColumns = new ArrayList<>();
  private int nextNullableIndex;

  /**
   * Mutating one of {@code filteredCells} usually removes its row from both results, so they have
   * less weight.
   */
  DatabaseMutator(SlotLayout layout, Set<ColumnRef> filteredCells, SplittableRandom random) {
    this.layout = layout;
    this.random = random;
    for (ColumnRef cell : layout.getReadCells()) {
      TableUsage usage = layout.slots.get(cell.source());
      if (layout.slots.indexOf(usage) == cell.source()) {
        columns.addAll(Collections.nCopies(filteredCells.contains(cell) ? 1 : 2, cell));
      }
    }
    for (ColumnRef cell : columns) {
      if (layout.slots.get(cell.source()).isNullable(cell.index())) {
        nullableColumns.add(random.nextInt(nullableColumns.size() + 1), cell);
      }
    }
  }

  /** Duplicates a row, copies a cell between two rows, or unsets a cell so that it is refilled. */
  void mutate(DatabaseBuilder builder) {
    if (columns.isEmpty()) {
      return;
    }
    ColumnRef cell = builder.pickRandomElement(columns);
    TableUsage usage = layout.slots.get(cell.source());
    List<@Nullable Object[]> rows = builder.getRows(usage);
    if (rows.isEmpty()) {
      return;
    }
    @Nullable Object[] row = builder.pickRandomElement(rows);
    int mutationKind = random.nextInt(usage.constraints.uniqueColumns.get(cell.index()) ? 2 : 4);
    if (mutationKind < 2) {
      row = duplicateRow(builder, usage, row);
    }
    if (mutationKind == 1 || mutationKind == 2) {
      row[cell.index()] = null;
    } else if (mutationKind == 3) {
      row[cell.index()] = builder.pickRandomElement(rows)[cell.index()];
    }
  }

  private static @Nullable Object[] duplicateRow(
      DatabaseBuilder builder, TableUsage usage, @Nullable Object[] row) {
    @Nullable Object[] copy = row.clone();
    for (Key key : usage.table.keys()) {
      copy[builder.pickRandomElement(key.columns())] = null;
    }
    builder.getRows(usage).add(copy);
    return copy;
  }

  /** Stores NULL in a column: in one row, in the rows of a batch or in all rows. */
  void addNulls(DatabaseBuilder builder) {
    if (!nullableColumns.isEmpty()) {
      // Round-robin over the columns, since a search has only a few dozen databases with NULLs.
      addNulls(builder, nullableColumns.get(nextNullableIndex++ % nullableColumns.size()));
      if (random.nextInt(4) == 0) {
        addNulls(builder, builder.pickRandomElement(nullableColumns));
      }
    }
  }

  private void addNulls(DatabaseBuilder builder, ColumnRef cell) {
    List<@Nullable Object[]> rows = builder.getRows(layout.slots.get(cell.source()));
    // NULL is the only value that a unique column can contain twice.
    boolean unique = layout.slots.get(cell.source()).constraints.uniqueColumns.get(cell.index());
    int scope = unique && random.nextBoolean() ? 0 : random.nextInt(7);
    if (rows.isEmpty() || scope == 0) {
      rows.forEach(row -> row[cell.index()] = null);
    } else if (scope <= 2 && !builder.batches.isEmpty()) {
      for (@Nullable Object[][] tuple : builder.pickRandomElement(builder.batches)) {
        if (tuple[cell.source()] != null) {
          tuple[cell.source()][cell.index()] = null;
        }
      }
    } else {
      builder.pickRandomElement(rows)[cell.index()] = null;
    }
  }
}
