package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.dialect.Semantics;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Subquery;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.plan.Type.DecimalType;
import dev.relmatch.sql.plan.Type.IntegerType;
import dev.relmatch.sql.schema.Column;
import java.math.BigDecimal;

/** Properties of integer and decimal expressions. */
public final class ExactNumbers {
  /** The scale of an expression that may be rounded, or whose scale is unknown. */
  public static final int UNKNOWN_SCALE = 1000;

  /** Some engines round a decimal result to this scale when its precision overflows. */
  private static final int MAX_EXACT_SCALE = 6;

  private ExactNumbers() {}

  /** Whether {@code expr} is an integer, or a decimal that no engine rounds. */
  public static boolean isExact(Expr expr, Semantics semantics) {
    return semantics.isDynamicallyTyped()
        ? expr.type().isInteger()
        : computeScale(expr) <= MAX_EXACT_SCALE && !expr.type().isBoolean();
  }

  /** Returns an upper bound of the fractional digits of {@code expr}, or {@link #UNKNOWN_SCALE}. */
  public static int computeScale(Expr expr) {
    if (expr.type().isIntegral() || PlanTrees.isNull(expr)) {
      return 0;
    }
    if (!(expr.type() instanceof DecimalType decimal)) {
      return UNKNOWN_SCALE;
    }
    int declaredScale = decimal.scale() < 0 ? UNKNOWN_SCALE : decimal.scale();
    return switch (expr) {
      case Literal(BigDecimal value, _) -> Math.max(0, value.scale());
      case ColumnRef _ -> declaredScale;
      case Aggregate call when preservesScale(call) -> computeScale(call.operands().getFirst());
      case Call call -> {
        var scales = call.operands().stream().mapToInt(ExactNumbers::computeScale);
        yield switch (call.op()) {
          case CAST -> declaredScale;
          case MULTIPLY -> Math.min(UNKNOWN_SCALE, scales.sum());
          case ADD, SUBTRACT, NEGATE, COALESCE, CASE -> scales.max().orElse(0);
          default -> UNKNOWN_SCALE;
        };
      }
      default -> UNKNOWN_SCALE;
    };
  }

  /** Whether {@code call} is a SUM, MIN or MAX. */
  public static boolean preservesScale(Aggregate call) {
    return FunctionProperties.isMinMax(call)
        || (call.function().equals(CoreFunctions.SUM) && FunctionProperties.isSimple(call));
  }

  /** Whether {@code call} casts a column to an exact type that holds all of its values. */
  public static boolean isWideningCast(Call call) {
    if (call.op() != Op.CAST || !(call.getOperand(0) instanceof ColumnRef column)) {
      return false;
    }
    return switch (column.type()) {
      case IntegerType(int bits, boolean unsigned) when bits > 0 ->
          call.type() instanceof IntegerType target
              ? !target.unsigned() && target.bits() >= bits + (unsigned ? 1 : 0)
              : holdsDigits(call.type(), (int) Math.ceil(bits * Math.log10(2)), 0);
      case DecimalType(int precision, int scale) when precision > 0 && scale >= 0 ->
          holdsDigits(call.type(), precision - scale, scale);
      default -> false;
    };
  }

  private static boolean holdsDigits(Type type, int integerDigits, int fractionDigits) {
    return type instanceof DecimalType(int precision, int scale)
        && scale >= fractionDigits
        && precision - scale >= integerDigits;
  }

  /** Whether {@code expr} may be unsigned, so that a negative result fails or wraps around. */
  public static boolean mayBeUnsigned(Expr expr, PredicateContext facts) {
    if (facts.getSession().getSemantics().isDynamicallyTyped()) {
      return false;
    }
    for (ColumnRef use : PlanTrees.findFreeColumns(expr)) {
      Column column = facts.findBaseColumn(use);
      if (column == null || (column.type() instanceof IntegerType integer && integer.unsigned())) {
        return true;
      }
    }
    return Exprs.contains(
        expr,
        node ->
            Exprs.isCallOf(node, Op.CAST)
                || node instanceof Subquery
                || node instanceof Window
                || node instanceof Expr.LambdaParameter
                || (node.type() instanceof IntegerType integer && integer.unsigned()));
  }
}
