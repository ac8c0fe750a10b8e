package dev.relmatch.sql.value;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;

/** A span of time. Its components are separate because they do not convert exactly. */
public record IntervalValue(long months, long days, long microseconds) {
  public static final long MICROSECONDS_PER_SECOND = 1_000_000;
  public static final long MICROSECONDS_PER_DAY = 86_400 * MICROSECONDS_PER_SECOND;

  /** Creates {@code amount} of {@code unit}, which is in lower case and in the singular. */
  public static IntervalValue of(long amount, String unit) {
    IntervalValue one =
        switch (unit) {
          case "year" -> new IntervalValue(12, 0, 0);
          case "quarter" -> new IntervalValue(3, 0, 0);
          case "month" -> new IntervalValue(1, 0, 0);
          case "week" -> new IntervalValue(0, 7, 0);
          case "day" -> new IntervalValue(0, 1, 0);
          case "hour" -> new IntervalValue(0, 0, 3_600 * MICROSECONDS_PER_SECOND);
          case "minute" -> new IntervalValue(0, 0, 60 * MICROSECONDS_PER_SECOND);
          case "second" -> new IntervalValue(0, 0, MICROSECONDS_PER_SECOND);
          case "millisecond" -> new IntervalValue(0, 0, 1_000);
          case "microsecond" -> new IntervalValue(0, 0, 1);
          default -> throw new NotModelledException("the time unit " + unit);
        };
    return one.times(amount);
  }

  public IntervalValue plus(IntervalValue other) {
    return new IntervalValue(
        Math.addExact(months, other.months),
        Math.addExact(days, other.days),
        Math.addExact(microseconds, other.microseconds));
  }

  public IntervalValue times(long factor) {
    return new IntervalValue(
        Math.multiplyExact(months, factor),
        Math.multiplyExact(days, factor),
        Math.multiplyExact(microseconds, factor));
  }

  /** Adds the months, clamping to the month's last day, then the days, then the time. */
  public LocalDateTime addTo(LocalDateTime dateTime) {
    return dateTime.plusMonths(months).plusDays(days).plus(microseconds, ChronoUnit.MICROS);
  }

  /** Returns the length in microseconds, with 30 days to a month, by which intervals compare. */
  public BigDecimal getNominalLength() {
    return BigDecimal.valueOf(months * 30 + days)
        .multiply(BigDecimal.valueOf(MICROSECONDS_PER_DAY))
        .add(BigDecimal.valueOf(microseconds));
  }
}
