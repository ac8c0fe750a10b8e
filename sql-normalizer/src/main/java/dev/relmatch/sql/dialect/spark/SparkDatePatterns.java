package dev.relmatch.sql.dialect.spark;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import com.google.common.primitives.Ints;
import dev.relmatch.sql.function.DateEvaluators;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** The date patterns on which Spark's and Hive's current and legacy formatters agree. */
final class SparkDatePatterns {
  static final String DEFAULT_PATTERN = "yyyy-MM-dd HH:mm:ss";

  private static final Pattern TOKEN =
      Pattern.compile("\\G(?:([A-Za-z])\\1*+|[-/:., _\\p{IsHan}])");
  private static final Set<String> NUMERIC_FIELDS = Set.of("yyyy", "MM", "dd", "HH", "mm", "ss");
  private static final Set<String> OUTPUT_FIELDS =
      Set.of("yy", "M", "MMM", "MMMM", "d", "D", "H", "hh", "a", "E", "EEE", "EEEE", "SSS");

  private SparkDatePatterns() {}

  static String formatDateTime(LocalDateTime dateTime, String pattern) {
    requireModelled(dateTime.getYear() > 1582 && dateTime.getYear() <= 9999, "this year as text");
    return DateEvaluators.formatDateTime(
        dateTime,
        pattern,
        TOKEN,
        token -> {
          boolean isField = NUMERIC_FIELDS.contains(token) || OUTPUT_FIELDS.contains(token);
          requireModelled(isField || !token.matches("[A-Za-z]"), "the date field " + token);
          return isField ? token : null;
        });
  }

  /** Parses {@code text}. Text that does not match is NULL or an error, depending on settings. */
  static LocalDateTime parseDateTime(String text, String pattern) {
    requireModelled(
        pattern.matches("yyyy([-/.]?MM([-/.]?dd( ?HH(:?mm(:?ss)?)?)?)?)?")
            && text.length() == pattern.length(),
        "text that does not match a numeric date pattern");
    LocalDateTime dateTime =
        LocalDateTime.of(
            readField(text, pattern, "yyyy", 0),
            readField(text, pattern, "MM", 1),
            readField(text, pattern, "dd", 1),
            readField(text, pattern, "HH", 0),
            readField(text, pattern, "mm", 0),
            readField(text, pattern, "ss", 0));
    requireModelled(formatDateTime(dateTime, pattern).equals(text), "text that is not a date");
    return dateTime;
  }

  private static int readField(String text, String pattern, String field, int defaultValue) {
    int index = pattern.indexOf(field);
    return index < 0
        ? defaultValue
        : Objects.requireNonNullElse(
            Ints.tryParse(text.substring(index, index + field.length())), -1);
  }
}
