package dev.relmatch.sql.dialect.typed;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import com.google.common.base.CharMatcher;
import dev.relmatch.sql.function.NumberEvaluators;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.value.IsoText;
import dev.relmatch.sql.value.NotModelledException;
import dev.relmatch.sql.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Casts as far as the standard fixes them. A dialect overrides the protected methods to model what
 * the standard leaves to the engine.
 */
public class StandardCasts {
  /** A number at the start of a text, in group 1. */
  protected static final Pattern NUMBER_PREFIX =
      Pattern.compile(
          " *([-+]?(?:\\d{1,38}(?!\\d)\\.?\\d{0,38}(?!\\d)|\\.\\d{1,38}(?!\\d))(?:[eE][-+]?\\d{1,2}(?!\\d))?)");

  protected static final Pattern INTEGER_PREFIX = Pattern.compile(" *([-+]?\\d{1,38})(?!\\d)");

  static final Pattern UUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  /** Casts {@code value}, which is not NULL, from {@code source} to {@code target}. */
  public @Nullable Object cast(Object value, Type source, Type target) {
    return switch (target) {
      case Type.BooleanType _ -> toBoolean(value);
      case Type.IntegerType _ -> {
        BigDecimal integer =
            roundNumber(toNumber(value, source, INTEGER_PREFIX), 0, source, target);
        requireModelled(Values.fitsInteger(integer, target), "a cast that overflows");
        yield Values.fromInteger(integer);
      }
      case Type.FloatType(int bits) -> {
        Number number = toNumber(value, source, NUMBER_PREFIX);
        yield NumberEvaluators.requireFinite(
            bits == Float.SIZE ? number.floatValue() : number.doubleValue());
      }
      case Type.DecimalType decimal ->
          toDecimal(toNumber(value, source, NUMBER_PREFIX), source, decimal);
      case Type.TextType text -> fitText(toText(value, source), text);
      case Type.DateType _, Type.TimeType _, Type.TimestampType _ -> toTemporal(value, target);
      case Type.OpaqueType(String name)
          when name.equals("uuid")
              && value instanceof String text
              && UUID.matcher(text).matches() ->
          text;
      case Type.OpaqueType _,
          Type.EnumType _,
          Type.IntervalType _,
          Type.BinaryType _,
          Type.ArrayType _,
          Type.MapType _,
          Type.StructType _,
          Type.JsonType _ ->
          throw new NotModelledException("a cast to this type");
    };
  }

  private static Object toBoolean(Object value) {
    if (value instanceof Long integer) {
      return Values.fromBoolean(integer != 0);
    }
    requireModelled(value.equals("true") || value.equals("false"), "this value as a boolean");
    return Values.fromBoolean(value.equals("true"));
  }

  /** Returns {@code value} as a number; {@code syntax} matches the numbers that a text may hold. */
  protected Number toNumber(Object value, Type source, Pattern syntax) {
    if (value instanceof Number number) {
      return number;
    }
    requireModelled(source.isText(), "a value of this type as a number");
    Matcher matcher = syntax.matcher((String) value);
    requireModelled(matcher.matches(), "text that is not a number");
    return new BigDecimal(matcher.group(1));
  }

  /** Returns how a cast from {@code source} to {@code target} drops digits; null if not known. */
  protected @Nullable RoundingMode getRoundingMode(Type source, Type target) {
    return null;
  }

  private BigDecimal roundNumber(Number number, int scale, Type source, Type target) {
    RoundingMode mode = getRoundingMode(source, target);
    if (mode != null) {
      return NumberEvaluators.roundNumber(number, scale, mode);
    }
    BigDecimal exact = Values.toDecimal(number);
    requireModelled(exact.stripTrailingZeros().scale() <= scale, "a cast that drops digits");
    return exact.setScale(scale, RoundingMode.UNNECESSARY);
  }

  protected Number toDecimal(Number number, Type source, Type.DecimalType target) {
    if (target.precision() == Type.UNSPECIFIED) {
      requireModelled(!(number instanceof Double), "a float as a decimal");
      return number instanceof Long integer ? BigDecimal.valueOf(integer) : number;
    }
    BigDecimal decimal = roundNumber(number, target.scale(), source, target);
    requireModelled(Values.fitsDecimal(decimal, target), "a cast that overflows");
    return decimal;
  }

  /** Returns {@code value} as the engine writes it. */
  protected String toText(Object value, Type source) {
    return switch (value) {
      case String text -> text;
      case Long integer when source.isInteger() -> integer.toString();
      case LocalDate date -> date.toString();
      default -> throw new NotModelledException("a value of this type as text");
    };
  }

  /** Returns a float that has few digits, and that no engine writes with an exponent. */
  protected static String formatShortFloat(double value) {
    BigDecimal digits = Values.toDecimal(value).stripTrailingZeros();
    requireModelled(
        digits.precision() <= 6
            && digits.scale() <= 4
            && digits.precision() - digits.scale() <= 6
            && Double.compare(value, -0.0) != 0,
        "this float as text");
    return digits.toPlainString();
  }

  /** Whether a cast to a shorter text type truncates. */
  protected boolean truncatesText() {
    return false;
  }

  private String fitText(String text, Type.TextType target) {
    int length = target.length();
    if (length == Type.UNSPECIFIED) {
      return text;
    }
    requireModelled(!target.padded() || text.length() >= length, "padded text");
    requireModelled(
        text.length() <= length || (truncatesText() && CharMatcher.ascii().matchesAllOf(text)),
        "a cast of text that is too long");
    return text.substring(0, Math.min(text.length(), length));
  }

  protected @Nullable Object toTemporal(Object value, Type target) {
    return switch (value) {
      case String text -> IsoText.parse(text, target);
      case LocalTime time when target.isTime() -> time;
      case LocalDateTime dateTime when dateTime.equals(dateTime.withNano(0)) ->
          Values.fromDateTime(dateTime, target);
      case LocalDate date when !target.isTime() -> Values.fromDateTime(date.atStartOfDay(), target);
      default -> throw new NotModelledException("a value of this type as a date or time");
    };
  }
}
