package dev.relmatch.sql.schema;

import java.time.LocalDate;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A format of {@code is_date}. Its values, from year 1000 to 9999, sort as their dates do. */
public enum DateFormat {
  COMPACT_DAY("yyyyMMdd"),
  ISO_DAY("yyyy-MM-dd"),
  SLASHED_DAY("yyyy/MM/dd"),
  COMPACT_MONTH("yyyyMM"),
  ISO_MONTH("yyyy-MM");

  private static final LocalDate MIN_DATE = LocalDate.of(1000, 1, 1);
  private static final LocalDate END_DATE = LocalDate.of(10_000, 1, 1);

  private final String pattern;
  private final ChronoUnit unit;

  @SuppressWarnings("ImmutableEnumChecker") // DateTimeFormatter is immutable.
  private final DateTimeFormatter formatter;

  DateFormat(String pattern) {
    this.pattern = pattern;
    unit = pattern.endsWith("dd") ? ChronoUnit.DAYS : ChronoUnit.MONTHS;
    formatter =
        DateTimeFormatter.ofPattern(pattern.replace('y', 'u'), Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);
  }

  public static Optional<DateFormat> findByPattern(String pattern) {
    return Arrays.stream(values()).filter(format -> format.pattern.equals(pattern)).findFirst();
  }

  public String getPattern() {
    return pattern;
  }

  /** Whether the values have only digits, so that an integer column can store them. */
  public boolean isNumeric() {
    return this == COMPACT_DAY || this == COMPACT_MONTH;
  }

  /** Returns the value that is {@code offset} days or months after {@code date}. */
  public String formatDate(LocalDate date, long offset) {
    return formatter.format(date.plus(offset, unit));
  }

  public boolean isValid(String text) {
    if (text.length() != pattern.length() || !matchesPrefix(text) || text.startsWith("0")) {
      return false;
    }
    try {
      return (unit == ChronoUnit.DAYS
              ? LocalDate.parse(text, formatter)
              : YearMonth.parse(text, formatter))
          != null;
    } catch (DateTimeParseException _) {
      return false;
    }
  }

  /** Whether {@code text} has digits and separators where the start of the pattern has them. */
  public boolean matchesPrefix(String text) {
    return text.length() <= pattern.length()
        && text.replaceAll("[0-9]", "0")
            .equals(pattern.substring(0, text.length()).replaceAll("\\w", "0"));
  }

  /** Returns the least value that is at least, or if {@code strict} above, {@code bound}. */
  public @Nullable String findCeiling(String bound, boolean strict) {
    return getValue(countValuesBelow(bound, strict));
  }

  /** Returns the greatest value that is at most, or if {@code strict} below, {@code bound}. */
  public @Nullable String findFloor(String bound, boolean strict) {
    return getValue(countValuesBelow(bound, !strict) - 1);
  }

  private long countValuesBelow(String bound, boolean inclusive) {
    long low = 0;
    long high = unit.between(MIN_DATE, END_DATE);
    while (low < high) {
      long middle = (low + high) / 2;
      int order = formatDate(MIN_DATE, middle).compareTo(bound);
      if (order < 0 || (order == 0 && inclusive)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private @Nullable String getValue(long index) {
    return index < 0 || index >= unit.between(MIN_DATE, END_DATE)
        ? null
        : formatDate(MIN_DATE, index);
  }
}
