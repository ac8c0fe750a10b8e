package dev.relmatch.bench.reference;

import static java.util.stream.Collectors.joining;

import dev.relmatch.exec.Blob;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads values on one line: {@code NULL}, the integer {@code 1}, the decimal {@code
 * 1.50}, the floats {@code 1.5e0}, {@code NaN} and {@code Infinity}, {@code 'it''s'}, {@code x'FF'}
 * and the list {@code [1, 2]}. In a string, a backslash and four hexadecimal digits are a UTF-16
 * code unit.
 */
public final class ValueNotation {
  private static final Pattern TOKEN = Pattern.compile("x?'(?:[^']|'')*+'|[\\w.+-]+|\\S");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(\\p{XDigit}{4})");
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\u2028\\u2029]|\\\\(?=\\p{XDigit}{4})");

  /** Math libraries differ in the last digits of a float. */
  private static final MathContext FLOAT_PRECISION = new MathContext(15);

  private ValueNotation() {}

  public static String formatRow(List<? extends @Nullable Object> row) {
    return row.stream().map(ValueNotation::formatValue).collect(joining(", "));
  }

  public static String formatValue(@Nullable Object value) {
    return switch (value) {
      case null -> "NULL";
      case Double number when Double.isFinite(number) -> {
        BigDecimal digits = BigDecimal.valueOf(number).round(FLOAT_PRECISION).stripTrailingZeros();
        yield Math.abs(digits.precision() - digits.scale()) < 12
            ? digits.toPlainString() + "e0"
            : digits.unscaledValue() + "e" + -digits.scale();
      }
      case BigDecimal number -> number.toPlainString();
      case Number number -> number.toString();
      case Blob blob -> "x'" + blob.hex() + "'";
      case List<?> elements -> "[" + formatRow(elements) + "]";
      default ->
          "'"
              + UNPRINTABLE
                  .matcher(value.toString().replace("'", "''"))
                  .replaceAll(match ->
                      String.format(Locale.ROOT, "\\\\%04X", (int) match.group().charAt(0)))
              + "'";
    };
  }

  /** Splits {@code text} at each {@code separator} outside strings, brackets and braces. */
  public static List<String> splitAt(String text, String separator) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (MatchResult token : TOKEN.matcher(text).results().toList()) {
      switch (token.group()) {
        case "[", "{" -> depth++;
        case "]", "}" -> depth--;
        default -> {
          if (depth == 0 && token.group().equals(separator)) {
            parts.add(text.substring(start, token.start()).strip());
            start = token.end();
          }
        }
      }
    }
    parts.add(text.substring(start).strip());
    return parts;
  }

  /** Parses comma-separated values. */
  public static List<@Nullable Object> parseRow(String text) {
    return text.isBlank()
        ? List.of()
        : splitAt(text, ",").stream().<@Nullable Object>map(ValueNotation::parseValue).toList();
  }

  private static @Nullable Object parseValue(String text) {
    if (text.equals("NULL")) {
      return null;
    }
    if (text.startsWith("'")) {
      return ESCAPE
          .matcher(text.substring(1, text.length() - 1).replace("''", "'"))
          .replaceAll(match ->
              Matcher.quoteReplacement(Character.toString(Integer.parseInt(match.group(1), 16))));
    }
    if (text.startsWith("x'")) {
      return new Blob(text.substring(2, text.length() - 1));
    }
    if (text.startsWith("[")) {
      return parseRow(text.substring(1, text.length() - 1));
    }
    if (text.contains("e") || text.endsWith("NaN") || text.endsWith("Infinity")) {
      return Double.valueOf(text);
    }
    BigDecimal number = new BigDecimal(text);
    return ReferenceValues.convertValue(number.scale() == 0 ? number.toBigInteger() : number);
  }
}
