package dev.relmatch.sql.dialect.typed;

import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.plan.Type.BinaryType;
import dev.relmatch.sql.plan.Type.DecimalType;
import dev.relmatch.sql.plan.Type.IntegerType;
import dev.relmatch.sql.plan.Type.JsonType;
import dev.relmatch.sql.plan.Type.TextType;
import dev.relmatch.sql.plan.Type.TimeType;
import dev.relmatch.sql.plan.Type.TimestampType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names of types that the dialects with static types share. */
public final class TypeNames {
  private TypeNames() {}

  /** Resolves a standard name or a common synonym; null for any other. */
  public static @Nullable Type resolveStandardName(String name, List<Integer> arguments) {
    int size = getSize(arguments);
    return switch (name) {
      case "bool", "boolean" -> Type.BOOLEAN;
      case "tinyint" -> new IntegerType(8, false);
      case "smallint", "int2" -> new IntegerType(16, false);
      case "int", "integer", "int4" -> new IntegerType(32, false);
      case "bigint", "int8" -> Type.BIGINT;
      case "real", "float4" -> Type.SINGLE;
      case "double", "double precision", "float8" -> Type.REAL;
      case "float" -> arguments.size() == 1 && size <= 24 ? Type.SINGLE : Type.REAL;
      case "numeric", "decimal", "dec" -> createDecimal(arguments, Type.NUMBER);
      case "text", "string", "varchar", "character varying" -> new TextType(size, false);
      case "char", "character" -> new TextType(arguments.isEmpty() ? 1 : size, true);
      case "date" -> Type.DATE;
      case "time", "time without time zone" -> new TimeType(size);
      case "timestamp", "timestamp without time zone" -> new TimestampType(size, Type.Zone.WITHOUT);
      case "timestamptz", "timestamp with time zone" -> new TimestampType(size, Type.Zone.WITH);
      case "interval" -> Type.INTERVAL;
      default -> null;
    };
  }

  /**
   * Resolves a name that only some engines have. A schema is often written for another engine than
   * its queries, so every dialect accepts these in a column definition, but not in a cast.
   */
  static @Nullable Type resolveVendorName(String name, List<Integer> arguments) {
    int size = getSize(arguments);
    return switch (name) {
      case "int1", "byte" -> new IntegerType(8, false);
      case "short", "smallserial", "serial2" -> new IntegerType(16, false);
      case "mediumint", "int3" -> new IntegerType(24, false);
      case "serial", "serial4" -> new IntegerType(32, false);
      case "bigserial", "serial8" -> Type.BIGINT;
      case "fixed", "number" -> createDecimal(arguments, Type.NUMBER);
      case "tinytext" -> new TextType(63, false);
      case "mediumtext",
          "longtext",
          "clob",
          "citext",
          "nvarchar",
          "varchar2",
          "char varying",
          "nchar varying",
          "national varchar" ->
          new TextType(size, false);
      case "nchar", "national char", "national character" ->
          new TextType(arguments.isEmpty() ? 1 : size, true);
      case "bpchar" -> new TextType(size, true);
      case "datetime", "timestamp_ntz" -> new TimestampType(size, Type.Zone.WITHOUT);
      case "timestamp_ltz", "timestamp with local time zone" ->
          new TimestampType(size, Type.Zone.WITH);
      case "bytea", "blob", "tinyblob", "mediumblob", "longblob", "binary", "varbinary" ->
          new BinaryType(size);
      case "json" -> new JsonType(false);
      case "jsonb" -> new JsonType(true);
      default -> resolveNameWithBits(name, arguments);
    };
  }

  /** Resolves a name that ends in a number of bits, such as {@code UInt16}; null for any other. */
  public static @Nullable Type resolveNameWithBits(String name, List<Integer> arguments) {
    int size = getSize(arguments);
    return switch (name) {
      case "int8", "int16", "int32", "int64", "int128", "int256" ->
          new IntegerType(Integer.parseInt(name.substring(3)), false);
      case "uint8", "uint16", "uint32", "uint64", "uint128", "uint256" ->
          new IntegerType(Integer.parseInt(name.substring(4)), true);
      case "float32" -> Type.SINGLE;
      case "float64" -> Type.REAL;
      case "decimal32" -> new DecimalType(9, size);
      case "decimal64" -> new DecimalType(18, size);
      case "decimal128" -> new DecimalType(38, size);
      case "decimal256" -> new DecimalType(76, size);
      case "date32" -> Type.DATE;
      case "datetime64" -> new TimestampType(arguments.isEmpty() ? 3 : size, Type.Zone.WITH);
      default -> null;
    };
  }

  /**
   * Creates a decimal from a precision and an optional scale, or returns {@code defaultType}
   * without them.
   */
  public static Type createDecimal(List<Integer> arguments, Type defaultType) {
    return arguments.isEmpty()
        ? defaultType
        : new DecimalType(arguments.getFirst(), arguments.size() > 1 ? arguments.get(1) : 0);
  }

  /** Returns the first of {@code arguments}, or {@link Type#UNSPECIFIED}. */
  public static int getSize(List<Integer> arguments) {
    return arguments.isEmpty() ? Type.UNSPECIFIED : arguments.getFirst();
  }
}
