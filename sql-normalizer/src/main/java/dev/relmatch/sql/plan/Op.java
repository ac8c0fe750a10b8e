package dev.relmatch.sql.plan;

/**
 * The operator of a {@link Expr.Call}. Logic is three-valued and its operands are {@link
 * Type#BOOLEAN}.
 *
 * <p>Comparisons apply no conversion or collation: the binder makes those explicit as {@link
 * #COERCE} and {@link #COLLATE}. Two values are equal exactly when DISTINCT would merge them, so 1
 * equals 1.0 and differs from '1'.
 */
public enum Op {
  /** Two or more operands. */
  AND,
  /** Two or more operands. IN lists are ORs of equalities, and BETWEEN is an AND. */
  OR,
  NOT,
  EQ,
  NE,
  LT,
  LE,
  GT,
  GE,
  /** Equality under which NULL equals NULL. */
  IS,
  IS_NULL,
  /** Value, pattern and an optional escape; case-sensitive unless the name is {@code nocase}. */
  LIKE,
  /** Condition, value, condition, value and so on, and always a final ELSE value. */
  CASE,
  COALESCE,
  ADD,
  SUBTRACT,
  MULTIPLY,
  /** Truncates when the call's type is INTEGER; in SQLite, whenever both values are integers. */
  DIVIDE,
  MODULO,
  NEGATE,
  /** NULL when any operand is. */
  CONCAT,
  /** The name is the target type as the dialect spells it, in lower case, synonyms merged. */
  CAST,
  /**
   * SQLite's affinity, applied before a comparison: the name is {@code numeric} or {@code text}.
   */
  COERCE,
  /** The value's key under the named collation: keys compare as the collation would. */
  COLLATE,
  /** A deterministic scalar function with a definition. */
  FUNCTION,
  /** The current time, equal in both queries. No operands; the name specifies the format. */
  NOW,
  /** A function that is unknown or not deterministic. It may not even be scalar. */
  OPAQUE;

  public boolean isComparison() {
    return compareTo(EQ) >= 0 && compareTo(GE) <= 0;
  }

  /** Returns the equivalent comparison for swapped operands. */
  public Op getCommuted() {
    return switch (this) {
      case LT -> GT;
      case LE -> GE;
      case GT -> LT;
      case GE -> LE;
      case EQ, NE, IS -> this;
      default -> throw new IllegalStateException(this + " is not a comparison operator");
    };
  }

  /** The comparison that is true where this one is false. */
  public Op getNegated() {
    return switch (this) {
      case EQ -> NE;
      case NE -> EQ;
      case LT -> GE;
      case LE -> GT;
      case GT -> LE;
      case GE -> LT;
      default -> throw new IllegalStateException(this + " is not a comparison operator");
    };
  }
}
