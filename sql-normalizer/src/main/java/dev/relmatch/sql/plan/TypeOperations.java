package dev.relmatch.sql.plan;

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
 * The default methods of {@link Type}. They are declared apart from its constants, because the JVM
 * initializes an interface with default methods before its implementations, which could deadlock.
 */
public sealed interface TypeOperations permits Type {
  default TypeFamily family() {
    return switch ((Type) this) {
      case Type.BooleanType _ -> TypeFamily.BOOLEAN;
      case IntegerType _ -> TypeFamily.INTEGER;
      case FloatType _ -> TypeFamily.REAL;
      case DecimalType _ -> TypeFamily.NUMBER;
      case TextType _, EnumType _ -> TypeFamily.TEXT;
      case Type.DateType _ -> TypeFamily.DATE;
      case TimeType _ -> TypeFamily.TIME;
      case TimestampType _ -> TypeFamily.TIMESTAMP;
      case BinaryType _ -> TypeFamily.BLOB;
      case IntervalType _, ArrayType _, MapType _, StructType _, JsonType _, OpaqueType _ ->
          TypeFamily.ANY;
    };
  }

  default boolean isBoolean() {
    return family() == TypeFamily.BOOLEAN;
  }

  default boolean isInteger() {
    return family() == TypeFamily.INTEGER;
  }

  default boolean isReal() {
    return family() == TypeFamily.REAL;
  }

  default boolean isDecimal() {
    return family() == TypeFamily.NUMBER;
  }

  default boolean isText() {
    return family() == TypeFamily.TEXT;
  }

  default boolean isDate() {
    return family() == TypeFamily.DATE;
  }

  default boolean isTime() {
    return family() == TypeFamily.TIME;
  }

  default boolean isTimestamp() {
    return family() == TypeFamily.TIMESTAMP;
  }

  default boolean isBlob() {
    return family() == TypeFamily.BLOB;
  }

  default boolean isAny() {
    return family() == TypeFamily.ANY;
  }

  default boolean isInterval() {
    return this instanceof IntervalType;
  }

  default boolean isIntegral() {
    return isBoolean() || isInteger();
  }

  default boolean isNumeric() {
    return isIntegral() || isReal() || isDecimal();
  }

  default boolean isTemporal() {
    return isDate() || isTime() || isTimestamp();
  }

  default boolean hasSameFamily(Type other) {
    return family() == other.family();
  }

  /** Returns the widest type of this type's family. */
  default Type widen() {
    return family().getWidestType();
  }

  /** Returns a type that holds the values of this type and of {@code other}. */
  default Type union(Type other) {
    if (equals(other)) {
      return other;
    }
    if (this instanceof ArrayType left && other instanceof ArrayType right) {
      return new ArrayType(left.element().union(right.element()));
    }
    if (isIntegral() && other.isIntegral()) {
      boolean isBigint =
          (equals(Type.BIGINT) && fitsBigint(other))
              || (other.equals(Type.BIGINT) && fitsBigint((Type) this));
      return isBigint ? Type.BIGINT : Type.INTEGER;
    }
    if (hasSameFamily(other)) {
      return widen();
    }
    return isNumeric() && other.isNumeric() ? Type.NUMBER : Type.ANY;
  }

  private static boolean fitsBigint(Type type) {
    return !(type instanceof IntegerType integer) || integer.bits() < Long.SIZE;
  }
}
