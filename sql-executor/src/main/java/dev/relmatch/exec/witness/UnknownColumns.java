package dev.relmatch.exec.witness;

import dev.relmatch.exec.Rows;
import dev.relmatch.exec.compare.PartiallyOrderedResult;
import dev.relmatch.sql.value.UnknownValue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Handles results in which the interpreter left some values unknown. */
final class UnknownColumns {
  private UnknownColumns() {}

  /** Returns the indexes of the columns of {@code result} that have an unknown value. */
  static BitSet findUnknownColumns(PartiallyOrderedResult result) {
    BitSet columns = new BitSet();
    for (PartiallyOrderedResult.TieGroup tieGroup : result.tieGroups()) {
      for (@Nullable Object[] row : tieGroup.rows()) {
        for (int column = 0; column < row.length; column++) {
          if (row[column] == UnknownValue.INSTANCE) {
            columns.set(column);
          }
        }
      }
    }
    return columns;
  }

  /** Returns a copy of {@code result} with NULL in each of {@code columns}. */
  static PartiallyOrderedResult maskColumns(PartiallyOrderedResult result, BitSet columns) {
    List<PartiallyOrderedResult.TieGroup> tieGroups = new ArrayList<>();
    for (PartiallyOrderedResult.TieGroup tieGroup : result.tieGroups()) {
      List<@Nullable Object[]> rows = new ArrayList<>();
      for (@Nullable Object[] row : tieGroup.rows()) {
        @Nullable Object[] masked = row.clone();
        columns.stream()
            .filter(column -> column < row.length)
            .forEach(column -> masked[column] = null);
        rows.add(masked);
      }
      tieGroups.add(new PartiallyOrderedResult.TieGroup(rows));
    }
    return new PartiallyOrderedResult(result.columns(), tieGroups);
  }

  /** Returns {@code result} with each unknown value replaced by text that says so. */
  static Rows labelUnknownValues(Rows result) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (List<@Nullable Object> row : result.rows()) {
      List<@Nullable Object> values = new ArrayList<>(row);
      Collections.<@Nullable Object>replaceAll(
          values, UnknownValue.INSTANCE, UnknownValue.INSTANCE.toString());
      rows.add(values);
    }
    return new Rows(result.columns(), rows);
  }
}
