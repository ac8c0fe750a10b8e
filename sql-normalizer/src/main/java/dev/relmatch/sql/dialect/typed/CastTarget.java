package dev.relmatch.sql.dialect.typed;

import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.plan.Type.ArrayType;
import dev.relmatch.sql.plan.Type.BinaryType;
import dev.relmatch.sql.plan.Type.DecimalType;
import dev.relmatch.sql.plan.Type.EnumType;
import dev.relmatch.sql.plan.Type.FloatType;
import dev.relmatch.sql.plan.Type.IntegerType;
import dev.relmatch.sql.plan.Type.IntervalType;
import dev.relmatch.sql.plan.Type.JsonType;
import dev.relmatch.sql.plan.Type.MapType;
import dev.relmatch.sql.plan.Type.OpaqueType;
import dev.relmatch.sql.plan.Type.StructType;
import dev.relmatch.sql.plan.Type.TextType;
import dev.relmatch.sql.plan.Type.TimeType;
import dev.relmatch.sql.plan.Type.TimestampType;

/**
 * The target type of a cast, with its name in the plan. Casts with equal names are one function.
 */
public record CastTarget(String name, Type type) {
  public static final CastTarget DOUBLE = of(Type.REAL);
  public static final CastTarget SINGLE = of(Type.SINGLE);
  public static final CastTarget BIGINT = of(Type.BIGINT);
  public static final CastTarget INTERVAL = of(Type.INTERVAL);

  /** The type of integer literals and of arithmetic on integers narrower than {@link #BIGINT}. */
  public static final CastTarget INTEGER = new CastTarget("integer", Type.INTEGER);

  /** Returns the target for {@code type}; an integer of unspecified width is a bigint. */
  public static CastTarget of(Type type) {
    return type.equals(Type.INTEGER) ? BIGINT : new CastTarget(formatName(type), type);
  }

  private static String formatName(Type type) {
    return switch (type) {
      case Type.BooleanType _ -> "boolean";
      case IntegerType(int bits, boolean unsigned) when unsigned && bits == Long.SIZE -> "unsigned";
      case IntegerType(int bits, boolean unsigned) ->
          switch (bits) {
                case 8 -> "tinyint";
                case 16 -> "smallint";
                case 32 -> "integer";
                case 64 -> "bigint";
                default -> "int" + bits;
              }
              + (unsigned ? " unsigned" : "");
      case FloatType(int bits) -> bits == Float.SIZE ? "real" : "double";
      case DecimalType(int precision, int scale) ->
          precision == Type.UNSPECIFIED ? "numeric" : "numeric(" + precision + "," + scale + ")";
      case TextType(int length, boolean padded) ->
          (padded ? "char" : length == Type.UNSPECIFIED ? "text" : "varchar") + formatSize(length);
      case Type.DateType _ -> "date";
      case TimeType(int precision) -> "time" + formatSize(precision);
      case TimestampType(int precision, Type.Zone zone) ->
          (zone == Type.Zone.WITH ? "timestamptz" : "timestamp") + formatSize(precision);
      case IntervalType _ -> "interval";
      case BinaryType(int length) -> "binary" + formatSize(length);
      case EnumType _, ArrayType _, MapType _, StructType _, JsonType _, OpaqueType _ -> "any";
    };
  }

  private static String formatSize(int size) {
    return size == Type.UNSPECIFIED ? "" : "(" + size + ")";
  }
}
