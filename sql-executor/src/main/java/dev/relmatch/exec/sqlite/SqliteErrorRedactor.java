package dev.relmatch.exec.sqlite;

import java.sql.SQLException;
import java.util.regex.Pattern;
import org.sqlite.SQLiteErrorCode;

/** Describes errors on a user's data. SQLite quotes values in some, as in "bad JSON path". */
final class SqliteErrorRedactor {
  /** Messages that are constant, or that name only schema objects. */
  private static final Pattern VALUE_FREE_MESSAGE =
      Pattern.compile(
          "integer overflow|malformed JSON|incomplete input|LIKE or GLOB pattern too complex"
              + "|ESCAPE expression must be a single character|JSON cannot hold BLOB values"
              + "|(UNIQUE|NOT NULL|CHECK) constraint failed: .*|no such table: [\\w.]+"
              + "|(table|index|view) \\S+ (already exists|has no column named \\S+"
              + "|has \\d+ columns but \\d+ values were supplied)|\\d+ values for \\d+ columns");

  private SqliteErrorRedactor() {}

  /** Returns SQLite's message if it is known to hold no value, and else only the kind of error. */
  static String redactMessage(SQLException error) {
    String message = RestrictedConnection.extractMessage(error);
    if (VALUE_FREE_MESSAGE.matcher(message).matches()) {
      return message;
    }
    SQLiteErrorCode code = SQLiteErrorCode.getErrorCode(error.getErrorCode() & 0xff);
    if (code != SQLiteErrorCode.SQLITE_ERROR) {
      return code.message;
    }
    return (message.endsWith(": syntax error") ? "syntax error" : "SQL error")
        + " (SQLite's message is withheld, as it may quote your data)";
  }
}
