package dev.relmatch.sql.value;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import dev.relmatch.sql.plan.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes dates and times in the ISO forms on which all engines agree. */
public final class IsoText {
  private static final String TIME_REGEX = "(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.0{1,6})?)?";
  private static final Pattern DATE_TIME =
      Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T]" + TIME_REGEX + ")?");
  private static final Pattern TIME = Pattern.compile(TIME_REGEX);

  private IsoText() {}

  /** Parses a date with an optional time in whole seconds. */
  public static LocalDateTime parseDateTime(String text) {
    Matcher matcher = DATE_TIME.matcher(text);
    requireModelled(matcher.matches(), "a date in this format");
    return LocalDate.of(parseGroup(matcher, 1), parseGroup(matcher, 2), parseGroup(matcher, 3))
        .atTime(parseGroup(matcher, 4), parseGroup(matcher, 5), parseGroup(matcher, 6));
  }

  public static LocalTime parseTime(String text) {
    Matcher matcher = TIME.matcher(text);
    requireModelled(matcher.matches(), "a time in this format");
    return LocalTime.of(parseGroup(matcher, 1), parseGroup(matcher, 2), parseGroup(matcher, 3));
  }

  /** Parses {@code text} as a value of the date, time or timestamp {@code type}. */
  public static Object parse(String text, Type type) {
    return type.isTime() ? parseTime(text) : Values.fromDateTime(parseDateTime(text), type);
  }

  /** Formats a date, time or timestamp, always with seconds; an instant is shown in UTC. */
  public static String format(Object value) {
    return switch (value) {
      case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
      case LocalDateTime dateTime -> dateTime.toLocalDate() + " " + format(dateTime.toLocalTime());
      case Instant instant -> format(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
      default -> ((LocalDate) value).toString();
    };
  }

  private static int parseGroup(Matcher matcher, int group) {
    return matcher.group(group) == null ? 0 : Integer.parseInt(matcher.group(group));
  }
}
