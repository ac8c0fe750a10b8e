package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.dialect.Semantics;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.function.FunctionTrait;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.util.List;
import java.util.Set;

/** The properties of calls, from their operators and the definitions of their functions. */
public final class FunctionProperties {
  private static final Set<FunctionDefinition> SIMPLE_AGGREGATES =
      Set.of(
          CoreFunctions.COUNT,
          CoreFunctions.SUM,
          CoreFunctions.AVG,
          CoreFunctions.MIN,
          CoreFunctions.MAX);

  private FunctionProperties() {}

  public static boolean isCallTo(Expr expr, FunctionDefinition function) {
    return expr instanceof Call call && call.function().equals(function);
  }

  /** Whether the call is NULL whenever one of its operands is. */
  public static boolean isStrict(Call call) {
    return switch (call.op()) {
      case AND, OR, IS, IS_NULL, CASE, COALESCE, NOW, OPAQUE -> false;
      case FUNCTION -> call.function().has(FunctionTrait.STRICT);
      default -> true;
    };
  }

  /** Whether the call has a value whenever all its operands have one. */
  public static boolean isTotal(Call call, Semantics semantics) {
    return switch (call.op()) {
      case CASE, COALESCE, OPAQUE -> false;
      case ADD, SUBTRACT, MULTIPLY, NEGATE ->
          call.type().isNumeric() || semantics.isDynamicallyTyped();
      case DIVIDE, MODULO -> isSafeDivisor(call.getOperand(1));
      case CAST -> semantics.isDynamicallyTyped() || widensNumber(call);
      case FUNCTION -> call.function().isTotal(call);
      default -> true;
    };
  }

  /** Whether some value makes this node raise an error, in a dialect where operators can. */
  public static boolean mayFail(Call call) {
    return switch (call.op()) {
      case DIVIDE, MODULO -> !isSafeDivisor(unwrapNullIf(call.getOperand(1)));
      case CAST -> !(call.getOperand(0) instanceof Literal) && !widensNumber(call);
      case FUNCTION -> call.function().mayFail(call);
      default -> false;
    };
  }

  /** The {@code x} of {@code NULLIF(x, y)}; dividing by NULL never fails. */
  private static Expr unwrapNullIf(Expr expr) {
    return expr instanceof Call call
            && call.op() == Op.CASE
            && call.operands().size() == 3
            && PlanTrees.isNull(call.getOperand(1))
        ? call.getOperand(2)
        : expr;
  }

  private static boolean widensNumber(Call cast) {
    return cast.getOperand(0).type().isNumeric() && (cast.type().isReal() || cast.type().isText());
  }

  // SQLite's remainder truncates its divisor, so a fraction may count as zero.
  private static boolean isSafeDivisor(Expr expr) {
    return expr instanceof Literal literal
        && literal.value() instanceof Number number
        && Math.abs(number.doubleValue()) >= 1;
  }

  public static boolean isMinMax(Aggregate call) {
    return (call.function().equals(CoreFunctions.MIN) || call.function().equals(CoreFunctions.MAX))
        && call.operands().size() == 1;
  }

  /** COUNT, SUM, AVG, MIN or MAX: skips NULLs, and all but COUNT give NULL for no values. */
  public static boolean isSimple(Aggregate call) {
    return SIMPLE_AGGREGATES.contains(call.function())
        && call.operands().size() <= 1
        && call.order().isEmpty();
  }

  public static boolean isCount(Aggregate call) {
    return call.function().equals(CoreFunctions.COUNT);
  }

  public static boolean ignoresDuplicates(Aggregate call) {
    return call.function().has(FunctionTrait.DUPLICATE_INSENSITIVE)
        || (call.distinct() && isSimple(call));
  }

  /** Whether the result of this aggregate or window function can depend on input row order. */
  public static boolean isOrderSensitive(Expr expr) {
    if (expr instanceof Window call) {
      return !call.function().has(FunctionTrait.EQUAL_FOR_PEERS)
          && !(call.function().has(FunctionTrait.ORDER_INSENSITIVE)
              && !call.frame().unit().equals("ROWS"));
    }
    return expr instanceof Aggregate call && !call.function().has(FunctionTrait.ORDER_INSENSITIVE);
  }

  public static Expr createCall(FunctionDefinition function, Type type, Expr... operands) {
    return new Call(function, List.of(operands), type);
  }

  /**
   * Creates one row's contribution to a COUNT, SUM, MIN or MAX, which is also its result on that
   * row alone.
   */
  public static Expr createRowContribution(Aggregate call) {
    if (!isCount(call)) {
      return Logic.createCase(call.filter(), call.operands().getFirst(), Literal.NULL, call.type());
    }
    List<Expr> conditions =
        PlanTrees.concat(
            List.of(call.filter()), Exprs.map(call.operands(), Logic::createIsNotNull));
    return Logic.createCase(
        Exprs.createAnd(conditions), Literal.of(1), Literal.of(0), Type.INTEGER);
  }
}
