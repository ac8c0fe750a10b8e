package dev.relmatch.sql.dialect.typed;

import com.google.common.primitives.Longs;
import dev.relmatch.sql.dialect.NumberParser;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Type;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts literals in the cases where every engine produces the same value. */
public final class LiteralConverter {
  private static final String TIME_REGEX = "(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:\\.0{1,6})?)?";
  private static final Pattern TIMESTAMP_PATTERN =
      Pattern.compile("(\\d{4})-(\\d{1,2})-(\\d{1,2})(?:[ T]" + TIME_REGEX + ")?");
  private static final Pattern TIME_PATTERN = Pattern.compile(TIME_REGEX);
  private static final int MAX_NUMBER_LENGTH = 38;

  private LiteralConverter() {}

  /**
   * Converts {@code literal} to {@code target}; returns null if the result may depend on the
   * engine.
   */
  public static @Nullable Literal convertLiteral(Literal literal, CastTarget target) {
    Object value = literal.value();
    if (value == null) {
      return new Literal(null, target.type());
    }
    if (literal.type().isBlob() || literal.type().isBoolean()) {
      return null;
    }
    String text = value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    boolean fromText = literal.type().isText();
    boolean fromTextOrDate = fromText || literal.type().isDate();
    String digits = text.length() > MAX_NUMBER_LENGTH ? null : NumberParser.normalizeDecimal(text);
    return switch (target.name()) {
      case "text" -> fromText || literal.type().isInteger() ? Literal.of(text) : null;
      case "integer" -> parseInteger(digits, Integer.MAX_VALUE);
      case "bigint" -> parseInteger(digits, Long.MAX_VALUE);
      case "double" -> digits == null ? null : toFiniteLiteral(Double.parseDouble(digits));
      case "real" -> digits == null ? null : toFiniteLiteral(Float.parseFloat(digits));
      case "numeric" ->
          digits == null || value instanceof Double || digits.contains("e") || digits.contains("E")
              ? null
              : Literal.of(new BigDecimal(digits));
      case "date", "timestamp" -> fromTextOrDate ? parseDateTime(text, target.type()) : null;
      case "time" -> fromText ? parseTime(text) : null;
      case "boolean" -> fromText ? parseBoolean(text) : null;
      default -> null;
    };
  }

  private static @Nullable Literal toFiniteLiteral(double value) {
    return Double.isFinite(value) ? Literal.of(value + 0.0) : null;
  }

  private static @Nullable Literal parseInteger(@Nullable String digits, long maxValue) {
    Long value = digits == null ? null : Longs.tryParse(digits);
    return value == null || value > maxValue || value < -maxValue ? null : Literal.of(value);
  }

  private static @Nullable Literal parseBoolean(String text) {
    return switch (text) {
      case "t", "true", "TRUE", "1" -> Literal.TRUE;
      case "f", "false", "FALSE", "0" -> Literal.FALSE;
      default -> null;
    };
  }

  private static @Nullable Literal parseDateTime(String text, Type type) {
    Matcher matcher = TIMESTAMP_PATTERN.matcher(text);
    if (!matcher.matches() || parseGroup(matcher, 1) == 0) {
      return null;
    }
    try {
      LocalDate date =
          LocalDate.of(parseGroup(matcher, 1), parseGroup(matcher, 2), parseGroup(matcher, 3));
      String time = formatTime(matcher, 4);
      return new Literal(type.isDate() ? date.toString() : date + " " + time, type);
    } catch (DateTimeException _) {
      return null;
    }
  }

  private static @Nullable Literal parseTime(String text) {
    Matcher matcher = TIME_PATTERN.matcher(text);
    try {
      return matcher.matches() ? new Literal(formatTime(matcher, 1), Type.TIME) : null;
    } catch (DateTimeException _) {
      return null;
    }
  }

  private static String formatTime(Matcher matcher, int firstGroup) {
    return LocalTime.of(
            parseGroup(matcher, firstGroup),
            parseGroup(matcher, firstGroup + 1),
            parseGroup(matcher, firstGroup + 2))
        .format(DateTimeFormatter.ISO_LOCAL_TIME);
  }

  private static int parseGroup(Matcher matcher, int group) {
    return matcher.group(group) == null ? 0 : Integer.parseInt(matcher.group(group));
  }
}
