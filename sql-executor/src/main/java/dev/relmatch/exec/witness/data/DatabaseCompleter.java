package dev.relmatch.exec.witness.data;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Fills the cells that no constraint has set, and assigns parent rows for all foreign keys. */
final class DatabaseCompleter {
  /**
   * A row whose foreign keys are unresolved. If {@code isParent}, it prefers existing parent rows.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record PendingRow(TableUsage usage, @Nullable Object[] row, boolean isParent) {}

  private final DatabaseBuilder builder;
  private final SplittableRandom random;
  private final List<PendingRow> pendingRows = new ArrayList<>();

  private DatabaseCompleter(DatabaseBuilder builder) {
    this.builder = builder;
    this.random = builder.random;
  }

  static void complete(DatabaseBuilder builder) {
    DatabaseCompleter completer = new DatabaseCompleter(builder);
    for (TableUsage usage : List.copyOf(builder.layout.usages)) {
      for (@Nullable Object[] row : builder.getRows(usage)) {
        completer.fillRow(usage, row, false);
      }
    }
    for (int index = 0; index < completer.pendingRows.size(); index++) {
      PendingRow pendingRow = completer.pendingRows.get(index);
      for (ForeignKeyMapping foreignKey : pendingRow.usage().getForeignKeys()) {
        completer.assignParent(foreignKey, pendingRow.row(), pendingRow.isParent());
      }
    }
  }

  private void fillRow(TableUsage usage, @Nullable Object[] row, boolean isParent) {
    for (int column = usage.nextColumnToFill(0);
        column >= 0;
        column = usage.nextColumnToFill(column + 1)) {
      if (row[column] == null
          && !usage.constraints.foreignKeyColumns.get(column)
          && !builder.isMarkedNull(row, column)) {
        row[column] = builder.pickValue(usage, column);
        if (usage.constraints.keyColumns.get(column)
            && !usage.constraints.uniqueColumns.get(column)
            && builder.findDuplicate(usage, row) != null) {
          row[column] = builder.pickUnusedValue(usage, column);
        }
      }
    }
    for (int attempt = 0; attempt < 3 && !builder.passesChecks(usage, row); attempt++) {
      builder.satisfyChecks(usage, row);
    }
    if (!usage.table.foreignKeys().isEmpty()) {
      pendingRows.add(new PendingRow(usage, row, isParent));
    }
  }

  private void assignParent(
      ForeignKeyMapping foreignKey, @Nullable Object[] row, boolean isParent) {
    for (int column : foreignKey.columns) {
      if (row[column] == null
          && (!foreignKey.child.requiresValue(column) || builder.isMarkedNull(row, column))) {
        return;
      }
    }
    TableUsage parent = foreignKey.getParent();
    List<@Nullable Object[]> parents = builder.getRows(parent);
    builder.stepBudget.consumeSteps(3 + parents.size() / 8);
    if (foreignKey.requiresParent(row)) {
      if (!foreignKey.hasParent(row, parents)) {
        addParent(foreignKey, row);
      }
      return;
    }
    boolean isRead = foreignKey.child.readColumns.get(foreignKey.columns.getFirst()) && !isParent;
    if (!parents.isEmpty() && (!isRead || random.nextInt(3) > 0)) {
      for (int attempt = 0; attempt < 3; attempt++) {
        if (tryExistingParent(foreignKey, row, parents.get(random.nextInt(parents.size())))) {
          return;
        }
      }
    }
    addParent(foreignKey, row);
  }

  /** Makes {@code row} reference {@code parentRow}, unless that violates a key or a CHECK. */
  private boolean tryExistingParent(
      ForeignKeyMapping foreignKey, @Nullable Object[] row, @Nullable Object[] parentRow) {
    if (!foreignKey.matchesParent(row, parentRow)) {
      return false;
    }
    if (fillReferencedCells(foreignKey, parentRow)) {
      pendingRows.add(new PendingRow(foreignKey.getParent(), parentRow, true));
    }
    @Nullable Object[] originalRow = row.clone();
    foreignKey.setReference(row, parentRow);
    if (foreignKey.requiresParent(row)
        && foreignKey.matchesParent(row, parentRow)
        && builder.findDuplicate(foreignKey.child, row) == null
        && builder.passesChecks(foreignKey.child, row)) {
      return true;
    }
    System.arraycopy(originalRow, 0, row, 0, row.length);
    return false;
  }

  private void addParent(ForeignKeyMapping foreignKey, @Nullable Object[] row) {
    TableUsage parent = foreignKey.getParent();
    @Nullable Object[] parentRow = builder.addRow(parent);
    for (int keyIndex = 0; keyIndex < foreignKey.columns.size(); keyIndex++) {
      int column = foreignKey.parentColumns.get(keyIndex);
      Object value =
          parent.constraints.domains.get(column).coerceValue(row[foreignKey.columns.get(keyIndex)]);
      parentRow[column] = value == null ? parentRow[column] : value;
    }
    fillReferencedCells(foreignKey, parentRow);
    fillRow(parent, parentRow, true);
    foreignKey.setReference(row, parentRow);
  }

  /** Fills the unset referenced cells of {@code parentRow}; returns whether there were any. */
  private boolean fillReferencedCells(ForeignKeyMapping foreignKey, @Nullable Object[] parentRow) {
    boolean changed = false;
    for (int column : foreignKey.parentColumns) {
      if (parentRow[column] == null) {
        parentRow[column] = builder.pickUnusedValue(foreignKey.getParent(), column);
        changed = true;
      }
    }
    return changed;
  }
}
