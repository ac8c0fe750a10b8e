package dev.relmatch.sql.dialect;

import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Op;
import java.util.List;

/**
 * The collation of a value in a comparison.
 *
 * @param name empty when text is compared bytewise
 * @param applied the collation already applied to the value, or empty: MIN, MAX and DISTINCT return
 *     one of several values that are equal under their collation
 */
public record Collation(String name, Strength strength, String applied) {
  /** Precedence: the operand with the greater strength determines a comparison's collation. */
  public enum Strength {
    NONE,
    /** From a column. */
    IMPLICIT,
    /** From a COLLATE clause. */
    EXPLICIT
  }

  public static final Collation NONE = new Collation("", Strength.NONE, "");

  public static Collation ofImplicit(String name) {
    return new Collation(name, Strength.IMPLICIT, "");
  }

  public static Collation ofExplicit(String name) {
    return new Collation(name, Strength.EXPLICIT, "");
  }

  /** Returns the collation with the greater strength, or {@code this} on a tie. */
  public Collation selectStronger(Collation other) {
    return other.strength.compareTo(strength) > 0 ? other : this;
  }

  /** Returns a copy with {@code applied} set to {@code collationName}. */
  public Collation withApplied(String collationName) {
    return new Collation(name, strength, collationName);
  }

  /** The value's key under this collation. */
  public Expr buildKey(BoundValue value) {
    String applied = value.collation().applied;
    if (!applied.isEmpty() && !applied.equals(name)) {
      throw PlanningException.ofUnsupported(
          "a value chosen under collation " + applied + " is compared under another");
    }
    boolean mayBeText = value.getType().isText() || value.getType().isAny();
    return name.isEmpty() || !mayBeText || value.isNull() || !applied.isEmpty()
        ? value.expr()
        : new Call(Op.COLLATE, name, List.of(value.expr()), value.getType());
  }
}
