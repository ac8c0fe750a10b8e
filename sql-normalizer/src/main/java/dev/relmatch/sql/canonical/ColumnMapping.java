package dev.relmatch.sql.canonical;

import dev.relmatch.sql.plan.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The permitted mappings from gold columns to predicted columns.
 *
 * @param predIndexes the predicted column index for each gold column, or {@code ANY_COLUMN} for any
 *     that no other gold column requires
 */
record ColumnMapping(List<Integer> predIndexes) {
  private static final int ANY_COLUMN = -1;

  /** Returns null if no mapping is permitted. */
  static @Nullable ColumnMapping of(Query gold, Query pred, boolean columnOrder) {
    List<String> goldNames = gold.columnNames();
    List<String> predNames = pred.columnNames();
    if (goldNames.size() != predNames.size()) {
      return null;
    }
    List<Integer> predIndexes = new ArrayList<>();
    for (int column = 0; column < goldNames.size(); column++) {
      String name = goldNames.get(column);
      int namesake =
          findUniqueIndex(goldNames, name) < 0 ? ANY_COLUMN : findUniqueIndex(predNames, name);
      if (columnOrder && namesake != ANY_COLUMN && namesake != column) {
        return null;
      }
      predIndexes.add(columnOrder ? column : namesake);
    }
    return new ColumnMapping(predIndexes);
  }

  private static int findUniqueIndex(List<String> names, String name) {
    int index = names.indexOf(name);
    return index == names.lastIndexOf(name) && !name.equals("?column?") ? index : ANY_COLUMN;
  }

  boolean allowsPair(int goldIndex, int predIndex) {
    int required = predIndexes.get(goldIndex);
    return required == ANY_COLUMN ? !predIndexes.contains(predIndex) : required == predIndex;
  }

  boolean allowsIdentity() {
    for (int column = 0; column < predIndexes.size(); column++) {
      if (!allowsPair(column, column)) {
        return false;
      }
    }
    return true;
  }
}
