package dev.relmatch.sql.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type of an expression's non-NULL values. Declaring a wider type is always sound.
 *
 * <p>A column and a cast have the type that was declared. Any other expression has the widest type
 * of its {@link TypeFamily}, unless its dialect derives a narrower one. A collation belongs to a
 * column or an {@link Op#COLLATE} call, since each comparison derives its own.
 */
public sealed interface Type extends TypeOperations {
  /** A width, length, precision or scale that is unknown or unlimited. */
  int UNSPECIFIED = -1;

  Type BOOLEAN = new BooleanType();
  Type INTEGER = new IntegerType(UNSPECIFIED, false);
  Type BIGINT = new IntegerType(Long.SIZE, false);
  Type REAL = new FloatType(Double.SIZE);
  Type SINGLE = new FloatType(Float.SIZE);
  Type NUMBER = new DecimalType(UNSPECIFIED, UNSPECIFIED);
  Type TEXT = new TextType(UNSPECIFIED, false);
  Type DATE = new DateType();
  Type TIME = new TimeType(UNSPECIFIED);
  Type TIMESTAMP = new TimestampType(UNSPECIFIED, Zone.UNKNOWN);
  Type INTERVAL = new IntervalType();
  Type BLOB = new BinaryType(UNSPECIFIED);
  Type ANY = new OpaqueType("");

  /** Types are values: Error Prone rejects {@code ==} on an interface that declares this. */
  @Override
  boolean equals(@Nullable Object other);

  @Override
  int hashCode();

  record BooleanType() implements Type {}

  record IntegerType(int bits, boolean unsigned) implements Type {}

  record FloatType(int bits) implements Type {}

  record DecimalType(int precision, int scale) implements Type {}

  /**
   * Text of at most {@code length} characters.
   *
   * @param padded whether the type is CHAR(n), which some engines pad with spaces
   */
  record TextType(int length, boolean padded) implements Type {}

  /** Text that is one of {@code labels}, which are in ordinal order. */
  record EnumType(List<String> labels) implements Type {
    public EnumType {
      labels = List.copyOf(labels);
    }
  }

  record DateType() implements Type {}

  /** A time of day with {@code precision} fractional digits. */
  record TimeType(int precision) implements Type {}

  /** A date and time with {@code precision} fractional digits. */
  record TimestampType(int precision, Zone zone) implements Type {}

  /** Whether a timestamp has a time zone. */
  enum Zone {
    UNKNOWN,
    /** A local date and time. */
    WITHOUT,
    /** An instant, displayed in the session's time zone. */
    WITH
  }

  record IntervalType() implements Type {}

  record BinaryType(int length) implements Type {}

  record ArrayType(Type element) implements Type {}

  record MapType(Type key, Type value) implements Type {}

  /** A struct, tuple or row. */
  record StructType(List<Field> fields) implements Type {
    public StructType {
      fields = List.copyOf(fields);
    }

    public static StructType of(String name, Type type) {
      return new StructType(List.of(new Field(name, type)));
    }
  }

  /** A field of a struct; {@code name} is empty if it has only a position. */
  record Field(String name, Type type) {}

  /**
   * A JSON document.
   *
   * @param normalized whether the engine stores a parsed form instead of the text
   */
  record JsonType(boolean normalized) implements Type {}

  /** A type known only by its lower-case {@code name}, which is empty if even that is unknown. */
  record OpaqueType(String name) implements Type {}
}
