package dev.relmatch.exec.interpreter;

import dev.relmatch.exec.interpreter.CandidateAbortedException.Reason;
import dev.relmatch.exec.sandbox.Sandbox;
import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.dialect.typed.StandardArithmetic;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.schema.DateCheck;
import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.CallSite;
import dev.relmatch.sql.value.CollatedText;
import dev.relmatch.sql.value.Values;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates basic arithmetic and conversions under dynamic typing, and delegates other calls to the
 * embedded engine. Throws {@link CandidateAbortedException} if a value depends on floating-point
 * rounding.
 */
final class EmbeddedOperatorEvaluator extends OperatorEvaluator {
  private static final int MAX_TEXT_LENGTH = 50_000;
  private static final long MAX_SAFE_OPERAND = 1L << 31;
  private static final Call CAST_TO_TEXT =
      new Call(Op.CAST, "text", List.of(Literal.NULL), Type.TEXT);
  private static final Call PLUS_ZERO =
      new Call(Op.ADD, "", List.of(Literal.NULL, Literal.of(0.0)), Type.REAL);

  private final ScalarFunctionCache functions;

  EmbeddedOperatorEvaluator(
      Dialect dialect, Sandbox sandbox, StepBudget stepBudget, LocalDateTime now) {
    super(dialect, stepBudget, now, true);
    this.functions = new ScalarFunctionCache(sandbox, this);
  }

  @Override
  CompiledCall compileCall(Call call, CallSite site) {
    if (call.function().equals(DateCheck.IS_DATE)) {
      return operands -> DateCheck.evaluate(operands[0], operands[1]);
    }
    return switch (call.op()) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO ->
          operands -> {
            Object result = operands[0];
            for (int index = 1; index < operands.length; index++) {
              result = applyArithmetic(call, result, operands[index]);
            }
            return result;
          };
      default -> operands -> apply(call, operands);
    };
  }

  @Override
  boolean requiresDecoding(Type type) {
    return type.isBlob() || type.isAny();
  }

  @Override
  Object decodeValue(Object storedValue, Type type) {
    return Objects.requireNonNull(StoredValues.decodeBlob(storedValue));
  }

  @Override
  Object decodeLiteral(Object value, Type type) {
    return decodeValue(Objects.requireNonNull(StoredValues.of(new Literal(value, type))), type);
  }

  @Override
  Object toResultValue(Object value, Type type) {
    return StoredValues.encode(value);
  }

  /** Aggregates need only the casts to text and to a number. */
  @Override
  Object applyOperator(Op op, Arguments arguments) {
    if (op != Op.CAST) {
      throw createUnsupported("the operator " + op + " in an aggregate");
    }
    return arguments.getResultType().isText()
        ? toText(arguments.get(0))
        : toSummand(arguments.get(0));
  }

  @Override
  int getMaxTextLength() {
    return MAX_TEXT_LENGTH;
  }

  private @Nullable Object applyArithmetic(
      Call call, @Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return null;
    }
    if (left instanceof Number a && right instanceof Number b) {
      Op op = call.op();
      boolean isDivision = op == Op.DIVIDE || op == Op.MODULO;
      if (isDivision && b.doubleValue() == 0) {
        return functions.apply(call, new Object[] {left, right});
      }
      if (a instanceof Long x
          && b instanceof Long y
          && (op != Op.DIVIDE || !call.type().isReal())) {
        if (isOverflowSafe(x) && isOverflowSafe(y)) {
          return applyIntegerArithmetic(op, x, y);
        }
      } else if (op != Op.MODULO) {
        return StandardArithmetic.applyToFloats(op, a.doubleValue(), b.doubleValue());
      }
    }
    return functions.apply(call, new Object[] {left, right});
  }

  private static boolean isOverflowSafe(long value) {
    return value > -MAX_SAFE_OPERAND && value < MAX_SAFE_OPERAND;
  }

  private static long applyIntegerArithmetic(Op op, long a, long b) {
    return switch (op) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      default -> a % b;
    };
  }

  /** Any operator but logic, comparison and arithmetic. */
  private @Nullable Object apply(Call call, @Nullable Object[] operands) {
    Object first = operands.length == 0 ? null : CollatedText.unwrap(operands[0]);
    switch (call.op()) {
      case COERCE -> {
        if (call.name().equals("text")) {
          return first instanceof Number ? toText(first) : operands[0];
        }
        Number number = StoredValues.toNumber(first);
        return number == null ? operands[0] : number;
      }
      case CONCAT -> {
        return concatenate(operands);
      }
      case CAST -> {
        if (first == null || (first instanceof Long && call.type().isInteger())) {
          return first;
        }
        if (first instanceof Number number && call.type().isReal()) {
          return number.doubleValue();
        }
      }
      default -> {}
    }
    for (Object operand : operands) {
      if (operand instanceof Double real) {
        requireNumericallyStable(call, real, operands);
      }
    }
    return functions.apply(call, operands);
  }

  private @Nullable Object concatenate(@Nullable Object[] operands) {
    StringBuilder builder = new StringBuilder();
    for (Object operand : operands) {
      if (operand == null) {
        return null;
      }
      builder.append(toText(operand));
    }
    checkTextLength(builder.length());
    stepBudget.consumeSteps(builder.length() / CHARACTERS_PER_STEP);
    return builder.toString();
  }

  private String toText(Object value) {
    Object unwrapped = CollatedText.unwrap(value);
    return switch (unwrapped) {
      case String _, Long _ -> String.valueOf(unwrapped);
      case Double real -> {
        requireStableFormatting(real);
        yield String.valueOf(functions.apply(CAST_TO_TEXT, new Object[] {real}));
      }
      case null, default -> String.valueOf(functions.apply(CAST_TO_TEXT, new Object[] {unwrapped}));
    };
  }

  /** Converts {@code value} to a number as SUM and AVG do. */
  private Number toSummand(Object value) {
    Number number = StoredValues.toNumber(value);
    if (number != null) {
      return number;
    }
    return functions.apply(PLUS_ZERO, new Object[] {value, 0.0}) instanceof Number converted
        ? converted
        : 0.0;
  }

  /** Rounding, truncation and formatting amplify an error in the last bit of a float. */
  private static void requireNumericallyStable(
      Call call, double real, @Nullable Object[] operands) {
    boolean rounds = call.name().equals("round") || call.name().startsWith("trunc");
    boolean formats = call.name().equals("printf") || call.name().contains("format");
    if (rounds && operands.length > 1 && operands[1] instanceof Number digits) {
      requireStableRounding(real, Math.pow(10, digits.doubleValue()));
    } else if (formats || (call.op() == Op.CAST && call.type().isDecimal())) {
      for (double scale = 1; scale <= 1e5; scale *= 10) {
        requireStableRounding(real, scale);
      }
    } else if (call.type().isText() || call.op() == Op.LIKE) {
      requireStableFormatting(real);
    } else {
      requireStableRounding(real, 1);
    }
  }

  /**
   * Engines and their versions round midpoints differently, unless the midpoint is exact at scale
   * 1.
   */
  private static void requireStableRounding(double real, double scale) {
    double halfUnits = Math.abs(real * scale * 2);
    double nearest = Math.rint(halfUnits);
    boolean nearBoundary =
        Math.abs(halfUnits - nearest) < Values.RELATIVE_EPSILON * Math.max(1, halfUnits)
            && halfUnits < 1e9;
    if (nearBoundary && (scale == 1 ? halfUnits != nearest : nearest % 2 == 1)) {
      throw new CandidateAbortedException(Reason.ROUNDING);
    }
  }

  /** Versions of one engine print floats with different numbers of digits. */
  private static void requireStableFormatting(double real) {
    if (Double.toString(real).length() > 13) {
      throw new CandidateAbortedException(Reason.ROUNDING);
    }
  }
}
