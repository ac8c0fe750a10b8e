package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.util.List;

/** Floating-point arithmetic in a dynamically typed dialect. */
public final class RealArithmetic {
  private RealArithmetic() {}

  /** Whether the call adds, subtracts, multiplies or divides in floating point. */
  public static boolean isArithmetic(Call call) {
    return switch (call.op()) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE ->
          call.operands().size() == 2
              && (call.getOperand(0).type().isReal() || call.getOperand(1).type().isReal());
      default -> false;
    };
  }

  public static Expr castToReal(Expr expr) {
    return expr.type().isReal() ? expr : new Call(Op.CAST, "real", List.of(expr), Type.REAL);
  }

  /**
   * An operand of floating-point arithmetic without its cast, and an integer constant as a real.
   */
  public static Expr unwrapCast(Expr expr) {
    if (expr instanceof Literal literal && literal.value() instanceof Long integer) {
      return Literal.of(integer.doubleValue());
    }
    return expr instanceof Call call && call.op() == Op.CAST && call.type().isReal()
        ? call.getOperand(0)
        : expr;
  }
}
