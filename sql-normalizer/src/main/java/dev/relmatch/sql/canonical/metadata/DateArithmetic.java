package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.dialect.DateTruncation;
import dev.relmatch.sql.dialect.Semantics;
import dev.relmatch.sql.dialect.typed.OperatorFunctions;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Period;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognizes and builds arithmetic on native dates. */
public final class DateArithmetic {
  // Every engine represents the years in [MIN_YEAR, MAX_YEAR] as both dates and timestamps.
  private static final int MIN_YEAR = 1971;
  private static final int MAX_YEAR = 2104;

  /** The current date plus or minus this many days is in [MIN_YEAR, MAX_YEAR]. */
  private static final int MAX_OFFSET_DAYS = 15_000;

  private static final Pattern MIDNIGHT = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)( 00:00:00)?");

  private DateArithmetic() {}

  /** {@code base} plus a constant number of months, and then of days. */
  public record Offset(Expr base, int months, int days) {}

  /** Returns the offset that {@code expr} adds, or null unless it is constant and in whole days. */
  public static @Nullable Offset findOffset(Expr expr) {
    List<Expr> operands = Exprs.getChildren(expr);
    if (FunctionProperties.isCallTo(expr, OperatorFunctions.ADD_DAYS)) {
      return createOffset(operands.get(0), Literal.of(0), operands.get(1));
    }
    return FunctionProperties.isCallTo(expr, OperatorFunctions.ADD_INTERVAL)
            && operands.get(1) instanceof Call interval
            && interval.function().equals(OperatorFunctions.MAKE_INTERVAL)
            && PlanTrees.isInteger(interval.getOperand(2), 0)
        ? createOffset(operands.get(0), interval.getOperand(0), interval.getOperand(1))
        : null;
  }

  private static @Nullable Offset createOffset(Expr base, Expr monthsExpr, Expr daysExpr) {
    return monthsExpr instanceof Literal(Long months, _)
            && daysExpr instanceof Literal(Long days, _)
            && Math.abs(months * 31.0) + Math.abs((double) days) <= MAX_OFFSET_DAYS
        ? new Offset(base, months.intValue(), days.intValue())
        : null;
  }

  /** Returns {@code base} plus {@code months} and {@code days}, with the type of {@code base}. */
  public static Expr addOffset(Expr base, int months, int days) {
    if (months == 0 && days == 0) {
      return base;
    }
    if (months == 0 && base.type().isDate()) {
      return FunctionProperties.createCall(
          OperatorFunctions.ADD_DAYS, Type.DATE, base, Literal.of(days));
    }
    Expr interval =
        FunctionProperties.createCall(
            OperatorFunctions.MAKE_INTERVAL,
            Type.INTERVAL,
            Literal.of(months),
            Literal.of(days),
            Literal.of(0));
    return FunctionProperties.createCall(
        OperatorFunctions.ADD_INTERVAL, base.type().widen(), base, interval);
  }

  /** Returns the day of a literal that is an ISO date or its midnight in a supported year. */
  public static @Nullable LocalDate findDay(Expr expr) {
    return expr instanceof Literal(String text, _) ? parseDay(text) : null;
  }

  /** Returns the day of {@code text} if it is an ISO date or its midnight in a supported year. */
  public static @Nullable LocalDate parseDay(String text) {
    Matcher matcher = MIDNIGHT.matcher(text);
    try {
      LocalDate day = matcher.matches() ? LocalDate.parse(matcher.group(1)) : null;
      return day != null && isSupported(day) ? day : null;
    } catch (DateTimeParseException _) {
      return null;
    }
  }

  public static boolean isSupported(LocalDate day) {
    return day.getYear() >= MIN_YEAR && day.getYear() <= MAX_YEAR;
  }

  /** Returns {@code day} as a DATE, or its midnight if {@code type} is a timestamp. */
  public static Literal createLiteral(LocalDate day, Type type) {
    return new Literal(type.isTimestamp() ? day + " 00:00:00" : day.toString(), type);
  }

  /** Whether {@code expr} is a DATE that is finite and far from every engine's range limits. */
  public static boolean isBoundedDate(Expr expr) {
    Offset offset = findOffset(expr);
    return expr.type().isDate()
        && (findDay(expr) != null || isCurrentDate(offset == null ? expr : offset.base()));
  }

  private static boolean isCurrentDate(Expr expr) {
    return Exprs.isCallOf(expr, Op.NOW) && expr.type().isDate();
  }

  /** Returns the date of {@code CAST(date AS TIMESTAMP)}, or null for another expression. */
  public static @Nullable Expr findCastDate(Expr expr) {
    return expr instanceof Call cast
            && cast.op() == Op.CAST
            && cast.name().equals("timestamp")
            && cast.getOperand(0).type().isDate()
        ? cast.getOperand(0)
        : null;
  }

  /** Whether {@code expr} is an operand of a comparison between a DATE and text. */
  public static boolean isDateTextConversion(Expr expr) {
    return expr instanceof Call call && call.name().equals("compared_as_date_text");
  }

  /** Returns the date that {@code expr} casts to a timestamp in any zone, else {@code expr}. */
  public static Expr unwrapDateCast(Expr expr) {
    return expr instanceof Call cast
            && cast.op() == Op.CAST
            && cast.type().isTimestamp()
            && cast.getOperand(0).type().isDate()
        ? cast.getOperand(0)
        : expr;
  }

  /** Returns the date or timestamp of {@code CAST(date_format(date, '%Y') AS DOUBLE)}, or null. */
  public static @Nullable Expr findParsedYearOperand(Call cast) {
    return cast.op() == Op.CAST
            && cast.type().isReal()
            && cast.getOperand(0) instanceof Call format
            && format.function().equals(CoreFunctions.DATE_FORMAT)
            && format.operands().size() == 2
            && format.getOperand(1).equals(Literal.of("%Y"))
            && (format.getOperand(0).type().isDate() || format.getOperand(0).type().isTimestamp())
        ? format.getOperand(0)
        : null;
  }

  public static Expr castToTimestamp(Expr date) {
    return new Call(Op.CAST, "timestamp", List.of(date), Type.TIMESTAMP);
  }

  /** Returns the truncation that {@code expr} computes on a native date or timestamp, or null. */
  public static @Nullable DateTruncation findTruncation(Expr expr, Semantics semantics) {
    DateTruncation truncation = expr instanceof Call call ? semantics.findTruncation(call) : null;
    return truncation != null
            && (truncation.operand().type().isDate() || truncation.operand().type().isTimestamp())
        ? truncation
        : null;
  }

  /** Returns the first day of the {@code unit} that contains {@code day}. */
  public static LocalDate truncateDay(LocalDate day, String unit) {
    int months = getPeriod(unit).getMonths();
    if (months > 0) {
      return LocalDate.of(day.getYear(), (day.getMonthValue() - 1) / months * months + 1, 1);
    }
    return unit.equals("week") ? day.with(DayOfWeek.MONDAY) : day;
  }

  /** Returns the length of {@code unit}, in either months or days. */
  public static Period getPeriod(String unit) {
    return switch (unit) {
      case "day" -> Period.ofDays(1);
      case "week" -> Period.ofDays(7);
      case "month" -> Period.ofMonths(1);
      case "quarter" -> Period.ofMonths(3);
      case "year" -> Period.ofMonths(12);
      default -> throw new IllegalArgumentException("unit " + unit + " is not a calendar period");
    };
  }

  /** Whether {@code call} fails only if a date overflows, which proofs assume that it does not. */
  static boolean failsOnlyOnOverflow(Call call, Semantics semantics) {
    if (isDateTextConversion(call)) {
      Expr operand = call.getOperand(0);
      Offset textOffset = findOffset(operand);
      return operand.type().isDate()
          || findDay(textOffset == null ? operand : textOffset.base()) != null;
    }
    Offset offset = findOffset(call);
    return offset != null
        ? offset.base().type().isTemporal() || findDay(offset.base()) != null
        : !unwrapDateCast(call).equals(call)
            || findParsedYearOperand(call) != null
            || findTruncation(call, semantics) != null;
  }
}
