package dev.relmatch.text;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Locale-independent number formatting. Null and NaN are formatted as a dash. */
public final class NumberFormatter {
  private NumberFormatter() {}

  /** Such as {@code 1,644}. */
  public static String formatCount(long count) {
    var digits = new StringBuilder(Long.toString(count));
    for (int index = digits.length() - 3; index > (count < 0 ? 1 : 0); index -= 3) {
      digits.insert(index, ',');
    }
    return digits.toString();
  }

  /** Such as {@code 1 pair} or {@code 2 pairs}. */
  public static String formatCount(long count, String noun) {
    return formatCount(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Such as {@code 0.962}. */
  public static String formatScore(@Nullable Double value) {
    return value == null || value.isNaN() ? "-" : formatFixed(value, 3);
  }

  /** Such as {@code 45.0%}. */
  public static String formatPercent(double fraction) {
    return Double.isNaN(fraction) ? "-" : formatFixed(fraction * 100, 1) + "%";
  }

  /** Formats the finite {@code value} with {@code decimals} fraction digits. */
  public static String formatFixed(double value, int decimals) {
    return BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_UP).toPlainString();
  }

  /** Such as {@code 0.026} or {@code <0.001}. */
  public static String formatPValue(double value) {
    return value < 0.001 ? "<0.001" : formatScore(value);
  }
}
