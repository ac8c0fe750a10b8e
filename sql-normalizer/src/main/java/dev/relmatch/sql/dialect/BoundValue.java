package dev.relmatch.sql.dialect;

import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bound expression with dialect-specific metadata beyond its {@link Type}. The metadata
 * determines which conversions are inserted, and is not stored in the plan.
 *
 * @param detail read only by the dialect that created the value
 */
public record BoundValue(Expr expr, @Nullable Detail detail, Collation collation) {
  /** What a dialect knows of a value beyond its type, such as an affinity. */
  public interface Detail {}

  private enum Marker implements Detail {
    UNTYPED
  }

  /** The detail of a quoted literal whose type is inferred from its context. */
  public static final Detail UNTYPED = Marker.UNTYPED;

  public static final BoundValue NULL = of(Literal.NULL);

  public static BoundValue of(Expr expr) {
    return new BoundValue(expr, null, Collation.NONE);
  }

  public static BoundValue ofCall(Op op, String name, List<BoundValue> operands, Type type) {
    return of(new Call(op, name, toExprs(operands), type));
  }

  public static BoundValue ofFunction(
      FunctionDefinition function, List<BoundValue> operands, Type type) {
    return of(new Call(function, toExprs(operands), type));
  }

  public static BoundValue ofString(String text) {
    return of(Literal.of(text));
  }

  public static BoundValue ofOpaque(String name, List<BoundValue> operands) {
    return ofCall(Op.OPAQUE, name, operands, Type.ANY);
  }

  public static List<Expr> toExprs(List<BoundValue> values) {
    List<Expr> exprs = new ArrayList<>(values.size());
    for (BoundValue value : values) {
      exprs.add(value.expr);
    }
    return exprs;
  }

  public Type getType() {
    return expr.type();
  }

  public boolean isUntyped() {
    return detail == Marker.UNTYPED;
  }

  /** Whether this is the constant NULL. */
  public boolean isNull() {
    return expr instanceof Literal literal && literal.value() == null;
  }

  /** The text of a string constant; null for anything else. */
  public @Nullable String getStringLiteral() {
    return expr instanceof Literal literal
            && literal.type().isText()
            && literal.value() instanceof String text
        ? text
        : null;
  }

  public BoundValue withExpr(Expr replacement) {
    return new BoundValue(replacement, detail, collation);
  }

  public BoundValue withDetail(@Nullable Detail replacement) {
    return new BoundValue(expr, replacement, collation);
  }

  public BoundValue withCollation(Collation replacement) {
    return new BoundValue(expr, detail, replacement);
  }
}
