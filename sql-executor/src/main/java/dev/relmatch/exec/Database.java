package dev.relmatch.exec;

import java.time.Duration;
import java.time.ZoneId;

/** A user's database, open for reading only. Thread-safe. */
public interface Database extends AutoCloseable {
  /** A display name for messages. It never contains a password. */
  String name();

  /**
   * Runs one untrusted query, subject to {@code timeout} and the row and memory limits. A failure's
   * message never contains a stored value.
   */
  Outcome run(String sql, Duration timeout);

  /**
   * Returns this database with sessions in {@code timeZone}, valid until this one is closed. An
   * engine without a session time zone returns itself.
   */
  default Database inTimeZone(ZoneId timeZone) {
    return this;
  }

  @Override
  void close();
}
