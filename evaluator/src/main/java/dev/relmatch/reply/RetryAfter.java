package dev.relmatch.reply;

import com.google.common.primitives.Doubles;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** The HTTP {@code Retry-After} header. */
public final class RetryAfter {
  private RetryAfter() {}

  /** Parses seconds or an HTTP date. Empty unless the header names a time after {@code now}. */
  public static Optional<Duration> parseDelay(HttpHeaders headers, Instant now) {
    String value = headers.firstValue("Retry-After").orElse("").strip();
    Double seconds = Doubles.tryParse(value);
    try {
      Duration delay =
          seconds != null
              ? Duration.ofSeconds((int) Math.ceil(seconds))
              : Duration.between(
                  now, DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from));
      return Optional.of(delay).filter(Duration::isPositive);
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }
}
