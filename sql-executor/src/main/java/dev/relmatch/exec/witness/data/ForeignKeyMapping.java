package dev.relmatch.exec.witness.data;

import dev.relmatch.sql.schema.ForeignKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A foreign key. A child's value is its parent's, converted to the child's type and back. */
final class ForeignKeyMapping {
  final TableUsage child;
  final List<Integer> columns;
  final List<Integer> parentColumns;
  private final String parentName;
  private final SlotLayout layout;
  private @Nullable TableUsage parent;

  ForeignKeyMapping(TableUsage child, ForeignKey key, SlotLayout layout) {
    this.child = child;
    this.columns = key.columns();
    this.parentColumns = key.parentColumns();
    this.parentName = key.parent();
    this.layout = layout;
  }

  TableUsage getParent() {
    if (parent == null) {
      parent = layout.getUsage(parentName);
      parent.incomingForeignKeys.add(this);
      for (int keyIndex = 0; keyIndex < columns.size(); keyIndex++) {
        ValuePool childPool = child.getPool(columns.get(keyIndex));
        ValuePool parentPool = parent.getPool(parentColumns.get(keyIndex));
        parentPool.suggestKind(childPool.getInferredDomain().kind());
        childPool.suggestKind(parentPool.getInferredDomain().kind());
      }
    }
    return parent;
  }

  int getParentColumn(int column) {
    return parentColumns.get(columns.indexOf(column));
  }

  /** Whether the row needs a parent, having no NULL in the key. */
  boolean requiresParent(@Nullable Object[] row) {
    for (int keyIndex = 0; keyIndex < columns.size(); keyIndex++) {
      if (row[columns.get(keyIndex)] == null) {
        return false;
      }
    }
    return true;
  }

  /** Whether {@code parentRow} matches every non-null foreign key column of {@code row}. */
  boolean matchesParent(@Nullable Object[] row, @Nullable Object[] parentRow) {
    for (int keyIndex = 0; keyIndex < columns.size(); keyIndex++) {
      Object value = row[columns.get(keyIndex)];
      Object parentValue = parentRow[parentColumns.get(keyIndex)];
      if (value != null
          && !value.equals(parentValue)
          && !isEqualAfterConversion(keyIndex, value, parentValue)) {
        return false;
      }
    }
    return true;
  }

  private boolean isEqualAfterConversion(int keyIndex, Object value, @Nullable Object parentValue) {
    return parentValue != null
        && value.getClass() != parentValue.getClass()
        && value.equals(
            child.constraints.domains.get(columns.get(keyIndex)).coerceValue(parentValue))
        && parentValue.equals(
            getParent().constraints.domains.get(parentColumns.get(keyIndex)).coerceValue(value));
  }

  boolean hasParent(@Nullable Object[] row, List<@Nullable Object[]> parents) {
    for (int index = parents.size() - 1; index >= 0; index--) {
      if (matchesParent(row, parents.get(index))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns a predicate for rows that have no parent in {@code parents}. {@code rowCount} is the
   * expected number of calls.
   */
  Predicate<@Nullable Object[]> createOrphanPredicate(
      List<@Nullable Object[]> parents, int rowCount) {
    if ((long) rowCount * parents.size() < 200) {
      return row -> requiresParent(row) && !hasParent(row, parents);
    }
    Map<@Nullable Object, List<@Nullable Object[]>> parentsByFirstColumn = new HashMap<>();
    ColumnDomain domain = child.constraints.domains.get(columns.getFirst());
    for (@Nullable Object[] parentRow : parents) {
      parentsByFirstColumn
          .computeIfAbsent(
              domain.coerceValue(parentRow[parentColumns.getFirst()]), _ -> new ArrayList<>(1))
          .add(parentRow);
    }
    return row ->
        requiresParent(row)
            && !hasParent(
                row, parentsByFirstColumn.getOrDefault(row[columns.getFirst()], List.of()));
  }

  /** Makes {@code row} reference {@code parentRow}. */
  void setReference(@Nullable Object[] row, @Nullable Object[] parentRow) {
    for (int keyIndex = 0; keyIndex < columns.size(); keyIndex++) {
      int column = columns.get(keyIndex);
      Object value =
          child.constraints.domains.get(column).coerceValue(parentRow[parentColumns.get(keyIndex)]);
      row[column] = value == null ? row[column] : value;
    }
  }
}
