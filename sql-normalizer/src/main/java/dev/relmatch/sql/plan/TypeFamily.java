package dev.relmatch.sql.plan;

/** The coarse class of a {@link Type}, which is all that most rules need. */
public enum TypeFamily {
  /** The integers 0 and 1. */
  BOOLEAN,
  INTEGER,
  /** Binary floating point. */
  REAL,
  /** An exact decimal or, under dynamic typing, an integer or a real. */
  NUMBER,
  TEXT,
  /** A native date; literals hold ISO text. A dialect without one stores dates as {@link #TEXT}. */
  DATE,
  TIME,
  TIMESTAMP,
  BLOB,
  /** Anything else: an unknown type, an interval, an array, a map, a struct or JSON. */
  ANY;

  /** Returns the type of this family that has no width, length or precision. */
  public Type getWidestType() {
    return switch (this) {
      case BOOLEAN -> Type.BOOLEAN;
      case INTEGER -> Type.INTEGER;
      case REAL -> Type.REAL;
      case NUMBER -> Type.NUMBER;
      case TEXT -> Type.TEXT;
      case DATE -> Type.DATE;
      case TIME -> Type.TIME;
      case TIMESTAMP -> Type.TIMESTAMP;
      case BLOB -> Type.BLOB;
      case ANY -> Type.ANY;
    };
  }
}
