package dev.relmatch.exec.sqlite;

import dev.relmatch.exec.Outcome.Cause;
import dev.relmatch.exec.Outcome.Failure;
import java.sql.SQLException;
import java.util.Comparator;
import org.sqlite.Collation;
import org.sqlite.Function;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteLimits;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.jdbc4.JDBC4Connection;

/** A SQLite connection that cannot attach other files, with per-statement resource limits. */
final class RestrictedConnection implements AutoCloseable {
  static final int MAX_STORED_VALUE_BYTES = 1_000_000_000;

  private static final int CHECK_INTERVAL_STEPS = 500;
  private static final int MAX_LIKE_PATTERN_LENGTH = 2_000;
  private static final int MAX_PROGRAM_INSTRUCTIONS = 500_000;

  private final SQLiteConnection connection;
  private final boolean utf8;
  private boolean limitsEnabled;
  private long remainingSteps;
  private long deadline;

  /** Opens {@code :memory:} or a {@code file:} URI. */
  RestrictedConnection(String location, boolean readOnly) throws SQLException {
    SqliteLibrary.load();
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(readOnly);
    config.setOpenMode(SQLiteOpenMode.OPEN_URI);
    config.setOpenMode(SQLiteOpenMode.NOMUTEX);
    connection = new JDBC4Connection("jdbc:sqlite:" + location, location, config.toProperties());
    try {
      // Otherwise the driver runs a BEGIN and a COMMIT of its own after each statement.
      connection.getConnectionConfig().setAutoCommit(false);
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_COLUMN, 2_000);
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, MAX_LIKE_PATTERN_LENGTH);
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_VDBE_OP, MAX_PROGRAM_INSTRUCTIONS);
      ProgressHandler.setHandler(connection, CHECK_INTERVAL_STEPS, new LimitProgressHandler());
      try (SqliteStatement encoding =
          new SqliteStatement(connection.prepareStatement("PRAGMA encoding"), false)) {
        utf8 = "UTF-8".equals(encoding.evaluate(new Object[0]));
      }
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
  }

  /** Compiles the first statement of the text. */
  SqliteStatement prepare(String sql) throws SQLException {
    return new SqliteStatement(connection.prepareStatement(sql), utf8);
  }

  void execute(String sql) throws SQLException {
    try (SqliteStatement statement = prepare(sql)) {
      statement.execute();
    }
  }

  void defineFunction(String name, int arity, int flags, Function function) throws SQLException {
    Function.create(connection, name, function, arity, flags);
  }

  void defineCollation(String name, Comparator<String> comparator) throws SQLException {
    Collation.create(
        connection,
        name,
        new Collation() {
          @Override
          protected int xCompare(String left, String right) {
            return comparator.compare(left, right);
          }
        });
  }

  /** Limits every text, blob and row to {@code maxBytes}. */
  void setLengthLimit(int maxBytes) throws SQLException {
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, maxBytes);
  }

  /** Interrupts subsequent execution after {@code stepLimit} steps or {@code timeoutNanos}. */
  void setExecutionLimits(long stepLimit, long timeoutNanos) {
    limitsEnabled = true;
    remainingSteps = stepLimit;
    deadline = System.nanoTime() + timeoutNanos;
  }

  void clearExecutionLimits() {
    limitsEnabled = false;
  }

  /** Interrupts the running statement. Any thread may call this while the connection is open. */
  void interrupt() {
    try {
      connection.getDatabase().interrupt();
    } catch (SQLException _) {
      // Nothing runs on a closed connection.
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException _) {
      // Nothing was written that could be lost.
    }
  }

  /**
   * Maps {@code error} to a failure; {@code defaultCause} applies to SQL errors other than exceeded
   * limits.
   */
  static Failure toFailure(SQLException error, Cause defaultCause) {
    return toFailure(error, defaultCause, extractMessage(error));
  }

  /** As {@link #toFailure(SQLException, Cause)}, with {@code message} in place of SQLite's. */
  static Failure toFailure(SQLException error, Cause defaultCause, String message) {
    return switch (SQLiteErrorCode.getErrorCode(error.getErrorCode() & 0xff)) {
      case SQLITE_INTERRUPT -> Failure.TIME_LIMIT;
      case SQLITE_TOOBIG -> new Failure(Cause.SIZE_LIMIT, "a value or row is too long");
      case SQLITE_NOMEM, SQLITE_FULL ->
          new Failure(Cause.SIZE_LIMIT, "the query needs too much memory or scratch space");
      case SQLITE_ERROR, SQLITE_MISMATCH, SQLITE_CONSTRAINT, SQLITE_AUTH, SQLITE_RANGE ->
          new Failure(
              isLimitError(extractMessage(error)) ? Cause.SIZE_LIMIT : defaultCause, message);
      default -> new Failure(Cause.UNAVAILABLE, message);
    };
  }

  /**
   * Whether SQLite may have rolled back the open transaction, as on out-of-memory, disk-full and
   * I/O errors.
   */
  static boolean mayHaveRolledBack(SQLException error) {
    return switch (SQLiteErrorCode.getErrorCode(error.getErrorCode() & 0xff)) {
      case SQLITE_NOMEM, SQLITE_FULL, SQLITE_IOERR -> true;
      default -> false;
    };
  }

  /** Detects limits that vary between SQLite builds, and so do not make a query invalid. */
  private static boolean isLimitError(String message) {
    return message.endsWith("pattern too complex")
        || message.startsWith("too many arguments on function")
        || message.startsWith("Recursion limit")
        || message.endsWith("nested too deep")
        || message.startsWith("Expression tree is too large");
  }

  /** SQLite's error message, without the driver's prefix and suffix. */
  static String extractMessage(SQLException error) {
    String message = String.valueOf(error.getMessage());
    if (error instanceof SQLiteException sqliteError) {
      String prefix = sqliteError.getResultCode() + " (";
      if (message.startsWith(prefix) && message.endsWith(")")) {
        return message.substring(prefix.length(), message.length() - 1);
      }
    }
    return message;
  }

  private final class LimitProgressHandler extends ProgressHandler {
    @Override
    protected int progress() {
      remainingSteps -= CHECK_INTERVAL_STEPS;
      return limitsEnabled && (remainingSteps < 0 || System.nanoTime() - deadline > 0) ? 1 : 0;
    }
  }
}
