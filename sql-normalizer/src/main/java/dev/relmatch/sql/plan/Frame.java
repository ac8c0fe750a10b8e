package dev.relmatch.sql.plan;

import dev.relmatch.sql.value.IntervalValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A window's frame, with explicit defaults. Offsets are constants, kept as SQL text.
 *
 * @param unit {@code ROWS}, {@code RANGE} or {@code GROUPS}
 * @param start such as {@code UNBOUNDED PRECEDING} or {@code 2 PRECEDING}
 * @param exclude empty, {@code CURRENT ROW}, {@code GROUP} or {@code TIES}
 */
public record Frame(String unit, String start, String end, String exclude) {
  public static final Frame DEFAULT = new Frame("RANGE", "UNBOUNDED PRECEDING", "CURRENT ROW", "");

  private static final Pattern INTERVAL_OFFSET =
      Pattern.compile("INTERVAL '(\\d+) months (\\d+) days (\\d+) seconds'");

  /** Formats the offset of a RANGE frame over dates or timestamps. */
  public static String formatIntervalOffset(long months, long days, long seconds) {
    return "INTERVAL '" + months + " months " + days + " days " + seconds + " seconds'";
  }

  /** Returns the offset of {@code bound} if it is an interval, otherwise null. */
  public static @Nullable IntervalValue parseIntervalOffset(String bound) {
    Matcher offset = INTERVAL_OFFSET.matcher(bound);
    return offset.lookingAt()
        ? new IntervalValue(
            Long.parseLong(offset.group(1)),
            Long.parseLong(offset.group(2)),
            Long.parseLong(offset.group(3)) * IntervalValue.MICROSECONDS_PER_SECOND)
        : null;
  }
}
