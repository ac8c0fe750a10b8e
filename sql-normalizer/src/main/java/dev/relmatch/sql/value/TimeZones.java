package dev.relmatch.sql.value;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Converts local times between the time zones on which all engines agree. */
public final class TimeZones {
  /** Versions of the time zone database differ on earlier years. */
  private static final int MIN_YEAR = 1971;

  private TimeZones() {}

  /** Parses UTC or a region such as {@code Asia/Shanghai}. Engines differ on an offset's sign. */
  public static ZoneId parseZone(String name) {
    if (name.equals("UTC") || name.equals("GMT")) {
      return ZoneOffset.UTC;
    }
    requireModelled(name.matches("(?!SystemV)[A-Z]\\w+/[\\w/]+"), "the time zone " + name);
    return ZoneId.of(name);
  }

  /** Returns the local time in {@code target} when it is {@code dateTime} in {@code source}. */
  public static LocalDateTime convertZone(LocalDateTime dateTime, ZoneId source, ZoneId target) {
    requireModelled(
        dateTime.getYear() >= MIN_YEAR
            || (source.getRules().isFixedOffset() && target.getRules().isFixedOffset()),
        "a time zone's offset before " + MIN_YEAR);
    requireModelled(
        source.getRules().getValidOffsets(dateTime).size() == 1,
        "a local time that a clock change skips or repeats");
    return dateTime.atZone(source).withZoneSameInstant(target).toLocalDateTime();
  }
}
