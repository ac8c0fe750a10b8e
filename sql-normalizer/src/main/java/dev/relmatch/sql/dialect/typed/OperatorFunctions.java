package dev.relmatch.sql.dialect.typed;

import static dev.relmatch.sql.function.FunctionDefinition.scalar;
import static dev.relmatch.sql.function.FunctionTrait.READS_DATES;

import dev.relmatch.sql.function.DateEvaluators;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.plan.Op;
import java.util.List;

/**
 * The functions by which a typed dialect's plans express operators whose meaning is not that of an
 * {@link Op}. No query calls them by name, and the typing gives each call its result type.
 */
public final class OperatorFunctions {
  public static final FunctionDefinition PLUS = scalar("+").spelled();
  public static final FunctionDefinition MINUS = scalar("-").spelled();
  public static final FunctionDefinition TIMES = scalar("*").spelled();
  public static final FunctionDefinition QUOTIENT =
      scalar("/")
          .spelled()
          .evaluatedBy(arguments -> arguments.getContext().applyOperator(Op.DIVIDE, arguments));
  public static final FunctionDefinition REMAINDER = scalar("%").spelled();

  /** The concatenation of operands that may not be text. */
  public static final FunctionDefinition CONCATENATE = scalar("||").spelled();

  /** An interval of months, days and seconds. */
  public static final FunctionDefinition MAKE_INTERVAL =
      scalar("interval").spelled().infallible().evaluatedBy(DateEvaluators::makeInterval);

  /** An interval of an amount and a unit that is not one of those three. */
  public static final FunctionDefinition INTERVAL_OF = scalar("interval_of").spelled();

  public static final FunctionDefinition ADD_INTERVAL =
      scalar("add_interval").spelled().evaluatedBy(DateEvaluators::addInterval);
  public static final FunctionDefinition ADD_DAYS =
      scalar("add_days")
          .spelled()
          .with(READS_DATES)
          .evaluatedBy(arguments -> arguments.getDate(0).plusDays(arguments.getInt(1)));

  /** The days from the second date to the first. */
  public static final FunctionDefinition DAYS_BETWEEN =
      scalar("days_between")
          .spelled()
          .with(READS_DATES)
          .infallible()
          .evaluatedBy(DateEvaluators::countDaysBetween);

  static final List<FunctionDefinition> ALL =
      List.of(
          PLUS,
          MINUS,
          TIMES,
          QUOTIENT,
          REMAINDER,
          MAKE_INTERVAL,
          INTERVAL_OF,
          ADD_INTERVAL,
          ADD_DAYS,
          DAYS_BETWEEN);

  private OperatorFunctions() {}

  /** Returns the function for the arithmetic operator {@code op}. */
  public static FunctionDefinition getArithmeticFunction(Op op) {
    return switch (op) {
      case ADD -> PLUS;
      case SUBTRACT -> MINUS;
      case MULTIPLY -> TIMES;
      case DIVIDE -> QUOTIENT;
      default -> REMAINDER;
    };
  }
}
