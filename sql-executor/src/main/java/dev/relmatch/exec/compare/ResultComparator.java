package dev.relmatch.exec.compare;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares two results. Columns are mapped by position if {@code columnOrder} is set, by name if
 * both results have the same distinct names, and otherwise by any mapping under which all rows
 * match.
 */
public record ResultComparator(boolean columnOrder, Tolerance tolerance) {
  /**
   * Whether some row sequence is valid for both results. If a tie group of {@code gold} is
   * truncated, every tie group of {@code pred} must be a single row.
   */
  public boolean haveCommonResult(PartiallyOrderedResult gold, PartiallyOrderedResult pred) {
    if (gold.columns().size() != pred.columns().size()
        || gold.getRowCount() != pred.getRowCount()) {
      return false;
    }
    int[] columnMapping = findFixedMapping(gold.columns(), pred.columns());
    return matchRowsByIndex(gold.getRows(), pred.getRows(), columnMapping)
        || new ColumnMatcher(gold, pred, tolerance, false).hasMapping(columnMapping);
  }

  /** Whether the results are equal as sets, ignoring multiplicity and order. */
  public boolean haveSameRowSet(PartiallyOrderedResult gold, PartiallyOrderedResult pred) {
    return gold.columns().size() == pred.columns().size()
        && new ColumnMatcher(gold, pred, tolerance, true)
            .hasMapping(findFixedMapping(gold.columns(), pred.columns()));
  }

  /** The pred column index for each gold column, or null if any mapping is permitted. */
  private int @Nullable [] findFixedMapping(List<String> gold, List<String> pred) {
    int[] columnMapping = new int[gold.size()];
    if (columnOrder || columnMapping.length == 1) {
      for (int column = 0; column < columnMapping.length; column++) {
        columnMapping[column] = column;
      }
      return columnMapping;
    }
    List<@Nullable String> unmatchedNames = new ArrayList<>(pred.size());
    for (String name : pred) {
      unmatchedNames.add(Ascii.toLowerCase(name));
    }
    for (int column = 0; column < columnMapping.length; column++) {
      String name = Ascii.toLowerCase(gold.get(column));
      int position = unmatchedNames.indexOf(name);
      if (position < 0 || position != unmatchedNames.lastIndexOf(name)) {
        return null;
      }
      unmatchedNames.set(position, null);
      columnMapping[column] = position;
    }
    return columnMapping;
  }

  /** Fast path without hashing: both results list the same rows in the same order. */
  private boolean matchRowsByIndex(
      List<@Nullable Object[]> gold,
      List<@Nullable Object[]> pred,
      int @Nullable [] columnMapping) {
    if (gold.size() != pred.size()) {
      return false;
    }
    for (int row = 0; row < gold.size(); row++) {
      @Nullable Object[] left = gold.get(row);
      @Nullable Object[] right = pred.get(row);
      for (int column = 0; column < left.length; column++) {
        if (!tolerance.matches(
            left[column], right[columnMapping == null ? column : columnMapping[column]])) {
          return false;
        }
      }
    }
    return true;
  }
}
