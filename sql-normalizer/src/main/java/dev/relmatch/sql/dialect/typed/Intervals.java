package dev.relmatch.sql.dialect.typed;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Intervals, as {@code interval(months, days, seconds)}, and the names of units of time. */
public final class Intervals {

  private static final int SECONDS_INDEX = 2;

  /** A unit, as a multiple of one of an interval's three components. */
  private record Unit(int componentIndex, long factor) {}

  private Intervals() {}

  /** A unit's name in lower case and in the singular. */
  public static String normalizeUnitName(String unitText) {
    String name = Ascii.toLowerCase(unitText);
    return switch (name) {
      case "years", "months", "weeks", "days", "hours", "minutes", "seconds", "quarters" ->
          name.substring(0, name.length() - 1);
      case "mon", "mons" -> "month";
      default -> name;
    };
  }

  private static @Nullable Unit findUnit(String unitText) {
    return switch (normalizeUnitName(unitText)) {
      case "year" -> new Unit(0, 12);
      case "quarter" -> new Unit(0, 3);
      case "month" -> new Unit(0, 1);
      case "week" -> new Unit(1, 7);
      case "day" -> new Unit(1, 1);
      case "hour" -> new Unit(SECONDS_INDEX, 3600);
      case "minute" -> new Unit(SECONDS_INDEX, 60);
      case "second" -> new Unit(SECONDS_INDEX, 1);
      default -> null;
    };
  }

  /**
   * Binds {@code INTERVAL amount unit}. An unrecognized interval keeps its amount and unit as
   * operands.
   */
  public static BoundValue of(BoundValue amount, String unitName) {
    String text = amount.getStringLiteral();
    if (amount.expr() instanceof Literal literal && literal.value() instanceof Long number) {
      text = number.toString();
    }
    List<Expr> components = text == null ? null : parseComponents(text, unitName);
    Unit unit = findUnit(unitName);
    if (text == null && unit != null && amount.getType().isIntegral()) {
      components = new ArrayList<>(List.of(Literal.of(0), Literal.of(0), Literal.of(0)));
      components.set(unit.componentIndex, multiplyAmount(amount.expr(), unit.factor));
    }
    Expr interval =
        components == null
            ? new Call(
                OperatorFunctions.INTERVAL_OF,
                List.of(amount.expr(), Literal.of(unitName)),
                Type.INTERVAL)
            : new Call(OperatorFunctions.MAKE_INTERVAL, components, Type.INTERVAL);
    return BoundValue.of(interval);
  }

  private static @Nullable List<Expr> parseComponents(String text, String unitName) {
    List<String> tokens =
        Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(text + " " + unitName);
    if (tokens.isEmpty() || tokens.size() % 2 != 0 || tokens.size() > 16) {
      return null;
    }
    long[] components = new long[3];
    for (int index = 0; index < tokens.size(); index += 2) {
      Integer amount = Ints.tryParse(tokens.get(index));
      Unit unit = findUnit(tokens.get(index + 1));
      if (amount == null || unit == null) {
        return null;
      }
      components[unit.componentIndex] += amount * unit.factor;
    }
    return List.of(Literal.of(components[0]), Literal.of(components[1]), Literal.of(components[2]));
  }

  /** Multiplies {@code interval} by the integer {@code factor}. */
  public static BoundValue scaleInterval(BoundValue interval, Expr factor) {
    if (!(interval.expr() instanceof Call call
        && call.function().equals(OperatorFunctions.MAKE_INTERVAL))) {
      return interval.withExpr(
          new Call(OperatorFunctions.TIMES, List.of(interval.expr(), factor), Type.INTERVAL));
    }
    List<Expr> components = new ArrayList<>();
    for (Expr component : call.operands()) {
      components.add(
          component instanceof Literal literal && literal.value() instanceof Long amount
              ? multiplyAmount(factor, amount)
              : new Call(Op.MULTIPLY, "", List.of(component, factor), Type.INTEGER));
    }
    return interval.withExpr(new Call(OperatorFunctions.MAKE_INTERVAL, components, Type.INTERVAL));
  }

  private static Expr multiplyAmount(Expr amount, long factor) {
    if (factor == 0 || factor == 1) {
      return factor == 0 ? Literal.of(0) : amount;
    }
    return amount instanceof Literal literal
            && literal.value() instanceof Long number
            && Math.abs((double) number * factor) < 1e18
        ? Literal.of(number * factor)
        : new Call(Op.MULTIPLY, "", List.of(amount, Literal.of(factor)), Type.INTEGER);
  }

  /** Whether the interval is known to hold only months and days. */
  public static boolean isWholeDays(BoundValue interval) {
    return interval.expr() instanceof Call call
        && call.function().equals(OperatorFunctions.MAKE_INTERVAL)
        && call.getOperand(SECONDS_INDEX).equals(Literal.of(0));
  }

  public static BoundValue addDays(BoundValue date, BoundValue days) {
    return BoundValue.ofFunction(OperatorFunctions.ADD_DAYS, List.of(date, days), Type.DATE);
  }
}
