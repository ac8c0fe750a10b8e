package dev.relmatch.sql.dialect.postgres;

import static dev.relmatch.sql.function.FunctionDefinition.scalar;
import static dev.relmatch.sql.plan.Type.INTERVAL;
import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.relmatch.sql.dialect.typed.OperatorFunctions;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.IntervalValue;
import dev.relmatch.sql.value.NotModelledException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses, formats and scales intervals as PostgreSQL does with its default IntervalStyle. */
final class PostgresIntervals {
  private static final int DAYS_PER_MONTH = 30;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final Pattern FIELD =
      Pattern.compile(
          "\\G *+(?:(?<hours>\\d{1,3}):(?<minutes>[0-5]\\d):(?<seconds>[0-5]\\d(?:\\.\\d{1,6})?)(?= *$)"
              + "|(?<amount>[-+]?\\d{1,9}(?:\\.\\d{1,3})?) *+(?<unit>[a-z]++)(?= |$)) *+");
  private static final Pattern SHORT_TIME = Pattern.compile("\\d{1,2}:[0-5]\\d(\\.\\d{1,6})?");

  static final List<FunctionDefinition> ALL =
      List.of(
          OperatorFunctions.PLUS.evaluatedBy(PostgresIntervals::addOperands),
          OperatorFunctions.MINUS.evaluatedBy(
              arguments -> arguments.getInterval(0).plus(arguments.getInterval(1).times(-1))),
          OperatorFunctions.TIMES.evaluatedBy(arguments ->
              scaleInterval(
                  arguments.getInterval(0), component -> component * arguments.getDouble(1))),
          OperatorFunctions.QUOTIENT.evaluatedBy(arguments ->
              scaleInterval(
                  arguments.getInterval(0), component -> component / arguments.getDouble(1))),
          OperatorFunctions.INTERVAL_OF.evaluatedBy(arguments -> {
            requireModelled(arguments.getText(1).isEmpty(), "an interval with a field qualifier");
            return parseInterval(arguments.getText(0));
          }),
          scalar("justify_hours")
              .takes(INTERVAL)
              .returns(INTERVAL)
              .evaluatedBy(arguments -> justifyHours(getPositiveInterval(arguments))),
          scalar("justify_days")
              .takes(INTERVAL)
              .returns(INTERVAL)
              .evaluatedBy(arguments -> justifyDays(getPositiveInterval(arguments))),
          scalar("justify_interval")
              .takes(INTERVAL)
              .returns(INTERVAL)
              .evaluatedBy(arguments -> justifyDays(justifyHours(getPositiveInterval(arguments)))));

  private PostgresIntervals() {}

  private static Object addOperands(Arguments arguments) {
    return arguments.get(0) instanceof LocalDate date
        ? date.atTime(arguments.get(1, LocalTime.class))
        : arguments.getInterval(0).plus(arguments.getInterval(1));
  }

  private static IntervalValue getPositiveInterval(Arguments arguments) {
    IntervalValue interval = arguments.getInterval(0);
    requireModelled(
        interval.months() >= 0 && interval.days() >= 0 && interval.microseconds() >= 0,
        "justifying a negative interval");
    return interval;
  }

  static IntervalValue justifyHours(IntervalValue interval) {
    return new IntervalValue(
        interval.months(),
        interval.days() + interval.microseconds() / IntervalValue.MICROSECONDS_PER_DAY,
        interval.microseconds() % IntervalValue.MICROSECONDS_PER_DAY);
  }

  private static IntervalValue justifyDays(IntervalValue interval) {
    return new IntervalValue(
        interval.months() + interval.days() / DAYS_PER_MONTH,
        interval.days() % DAYS_PER_MONTH,
        interval.microseconds());
  }

  /** Applies {@code scaling} to each component, and carries the fractions to the smaller ones. */
  static IntervalValue scaleInterval(IntervalValue interval, DoubleUnaryOperator scaling) {
    double months = scaling.applyAsDouble((double) interval.months());
    double days = scaling.applyAsDouble((double) interval.days());
    double microseconds = scaling.applyAsDouble((double) interval.microseconds());
    requireModelled(
        Math.abs(months) < 1e6 && Math.abs(days) < 1e8 && Math.abs(microseconds) < 1e15,
        "an interval of this size");
    double carriedDays = roundToMillionths(months % 1 * DAYS_PER_MONTH);
    double carriedSeconds =
        roundToMillionths((days % 1 + carriedDays - (long) carriedDays) * SECONDS_PER_DAY);
    return new IntervalValue(
        (long) months,
        (long) days + (long) carriedDays + (long) (carriedSeconds / SECONDS_PER_DAY),
        (long) Math.rint(microseconds + carriedSeconds % SECONDS_PER_DAY * 1e6));
  }

  private static double roundToMillionths(double value) {
    return Math.rint(value * 1e6) / 1e6;
  }

  /** Parses amounts with units, each unit at most once, and a final time of day. */
  static IntervalValue parseInterval(String text) {
    // Two fields are hours and minutes, unless the second has a fraction.
    String fields =
        SHORT_TIME.matcher(text).matches()
            ? (text.contains(".")
                ? "0:" + Strings.padStart(text, text.length() + 2 - text.indexOf(':'), '0')
                : text + ":00")
            : text.matches("-?\\d+") ? text + " s" : Ascii.toLowerCase(text);
    IntervalValue sum = new IntervalValue(0, 0, 0);
    Set<String> usedUnits = new HashSet<>();
    int end = -1;
    for (Matcher field = FIELD.matcher(fields); field.find(); end = field.end()) {
      Map<String, String> amounts =
          field.group("unit") != null
              ? Map.of(resolveUnit(field.group("unit")), field.group("amount"))
              : Map.of(
                  "hour",
                  field.group("hours"),
                  "minute",
                  field.group("minutes"),
                  "second",
                  field.group("seconds"));
      for (Map.Entry<String, String> amount : amounts.entrySet()) {
        requireModelled(usedUnits.add(amount.getKey()), "an interval with a repeated unit");
        requireModelled(
            !amount.getValue().contains(".") || !amount.getKey().equals("year"),
            "a fraction of a year");
        sum =
            sum.plus(
                scaleInterval(
                    IntervalValue.of(1, amount.getKey()),
                    component -> component * Double.parseDouble(amount.getValue())));
      }
    }
    requireModelled(end == fields.length(), "this text as an interval");
    return sum;
  }

  private static String resolveUnit(String name) {
    return switch (name) {
      case "y", "yr", "yrs", "year", "years" -> "year";
      case "mon", "mons", "month", "months" -> "month";
      case "w", "week", "weeks" -> "week";
      case "d", "day", "days" -> "day";
      case "h", "hr", "hrs", "hour", "hours" -> "hour";
      case "m", "min", "mins", "minute", "minutes" -> "minute";
      case "s", "sec", "secs", "second", "seconds" -> "second";
      default -> throw new NotModelledException("the interval unit " + name);
    };
  }

  static String formatInterval(IntervalValue interval) {
    StringJoiner text = new StringJoiner(" ");
    long[] amounts = {interval.months() / 12, interval.months() % 12, interval.days()};
    List<String> units = List.of(" year", " mon", " day");
    boolean followsNegative = false;
    for (int index = 0; index < amounts.length; index++) {
      long amount = amounts[index];
      if (amount != 0) {
        text.add(
            (followsNegative && amount > 0 ? "+" : "")
                + amount
                + units.get(index)
                + (amount == 1 ? "" : "s"));
        followsNegative = amount < 0;
      }
    }
    if (interval.microseconds() != 0 || text.length() == 0) {
      Duration time = Duration.of(interval.microseconds(), ChronoUnit.MICROS).abs();
      String clock =
          String.format(
              Locale.ROOT,
              "%02d:%02d:%02d.%09d",
              time.toHours(),
              time.toMinutesPart(),
              time.toSecondsPart(),
              time.toNanosPart());
      text.add(
          (interval.microseconds() < 0 ? "-" : followsNegative ? "+" : "")
              + clock.replaceFirst("\\.?0{1,9}$", ""));
    }
    return text.toString();
  }
}
