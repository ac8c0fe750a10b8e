package dev.relmatch.metric.leaderboard;

import dev.relmatch.exec.Rows;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Normalizes rows to Python's equality: numbers compare by exact value, regardless of type. */
final class PythonRows {
  private PythonRows() {}

  static List<List<@Nullable Object>> of(Rows result) {
    List<List<@Nullable Object>> rows = new ArrayList<>(result.rows().size());
    for (List<@Nullable Object> row : result.rows()) {
      List<@Nullable Object> values = new ArrayList<>(row.size());
      for (Object value : row) {
        values.add(normalizeValue(value));
      }
      rows.add(values);
    }
    return rows;
  }

  private static @Nullable Object normalizeValue(@Nullable Object value) {
    if (value instanceof Double real && real == Math.rint(real) && Math.abs(real) < 0x1p63) {
      return real.longValue();
    }
    if (value instanceof BigDecimal decimal) {
      if (decimal.compareTo(BigDecimal.valueOf(decimal.longValue())) == 0) {
        return decimal.longValue();
      }
      double real = decimal.doubleValue();
      boolean exact = Double.isFinite(real) && decimal.compareTo(new BigDecimal(real)) == 0;
      return exact ? real : decimal.stripTrailingZeros();
    }
    return value;
  }
}
