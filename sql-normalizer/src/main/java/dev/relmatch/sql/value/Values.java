package dev.relmatch.sql.value;

import dev.relmatch.sql.plan.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** Converts between the representations of booleans, numbers and dates. */
public final class Values {
  public static final Long TRUE = 1L;
  public static final Long FALSE = 0L;

  /** Unequal floats whose relative difference is below this may differ only by rounding error. */
  public static final double RELATIVE_EPSILON = 1e-11;

  private Values() {}

  public static Long fromBoolean(boolean value) {
    return value ? TRUE : FALSE;
  }

  /** Whether {@code value} is a true condition; false for NULL. */
  public static boolean isTrue(@Nullable Object value) {
    requireKnown(value);
    return value instanceof Number number && number.doubleValue() != 0;
  }

  /** Throws {@link NotModelledException} for {@link UnknownValue}. */
  public static void requireKnown(@Nullable Object value) {
    NotModelledException.requireModelled(
        value != UnknownValue.INSTANCE, "a function or a type on whose value the rows depend");
  }

  /** Converts a finite number; a float gives its shortest decimal representation. */
  public static BigDecimal toDecimal(Number number) {
    return switch (number) {
      case BigDecimal decimal -> decimal;
      case Long integer -> BigDecimal.valueOf(integer);
      case Double real when Double.isFinite(real) -> BigDecimal.valueOf(real);
      default -> throw new NotModelledException("the exact value of " + number);
    };
  }

  /** Returns {@code integer}, which has no fraction, as a {@code Long} if it fits. */
  public static Number fromInteger(BigDecimal integer) {
    BigInteger digits = integer.toBigIntegerExact();
    return digits.bitLength() < Long.SIZE ? (Number) digits.longValue() : new BigDecimal(digits);
  }

  /** Whether {@code type} holds {@code integer}. An unspecified width counts as 32 bits. */
  public static boolean fitsInteger(BigDecimal integer, Type type) {
    boolean unsigned = type instanceof Type.IntegerType declared && declared.unsigned();
    int bits =
        type instanceof Type.IntegerType declared && declared.bits() != Type.UNSPECIFIED
            ? declared.bits()
            : Integer.SIZE;
    int bitLength = integer.toBigIntegerExact().bitLength();
    return unsigned ? integer.signum() >= 0 && bitLength <= bits : bitLength < bits;
  }

  /** Whether {@code type} holds every digit of {@code decimal}. */
  public static boolean fitsDecimal(BigDecimal decimal, Type.DecimalType type) {
    BigDecimal digits = decimal.stripTrailingZeros();
    return type.precision() == Type.UNSPECIFIED
        || digits.signum() == 0
        || (digits.scale() <= type.scale()
            && digits.precision() - digits.scale() <= type.precision() - type.scale());
  }

  /** Returns the part of {@code dateTime} that the date, time or timestamp {@code type} holds. */
  public static Object fromDateTime(LocalDateTime dateTime, Type type) {
    NotModelledException.requireModelled(type.isTemporal(), "a date of unknown type");
    return type.isDate()
        ? dateTime.toLocalDate()
        : type.isTime() ? dateTime.toLocalTime() : dateTime;
  }
}
