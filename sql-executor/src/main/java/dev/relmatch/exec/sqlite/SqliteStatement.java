package dev.relmatch.exec.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.relmatch.exec.Blob;
import dev.relmatch.exec.Outcome;
import dev.relmatch.exec.ResultBuffer;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.DB;

/**
 * A compiled statement. It is stepped through the driver's native API, because JDBC result sets
 * make several native calls per value and more per execution.
 */
final class SqliteStatement implements AutoCloseable {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private final PreparedStatement statement;
  private final CoreStatement core;
  private final boolean utf8;

  SqliteStatement(PreparedStatement statement, boolean utf8) {
    this.statement = statement;
    this.core = (CoreStatement) statement;
    this.utf8 = utf8;
  }

  List<String> getColumnNames() throws SQLException {
    return List.of(core.pointer.<String[], SQLException>safeRun(DB::column_names));
  }

  boolean hasParameters() throws SQLException {
    return statement.getParameterMetaData().getParameterCount() > 0;
  }

  /** Runs a statement for its effect. */
  void execute() throws SQLException {
    core.pointer.<SQLException>safeRunConsume((db, pointer) -> {
      int status = db.step(pointer);
      db.reset(pointer);
      if (status != Codes.SQLITE_DONE && status != Codes.SQLITE_ROW) {
        db.throwex(status);
      }
    });
  }

  /**
   * Takes the first step, with one value for each parameter: null, Long, Double, String or bytes.
   */
  void bindAndStep(@Nullable Object[] values) throws SQLException {
    try {
      core.getDatabase().execute(core, values);
    } catch (SQLException failure) {
      // A failed statement cannot be rebound until it is reset.
      if (!isClosed()) {
        core.pointer.<SQLException>safeRunInt(DB::reset);
      }
      throw failure;
    }
  }

  /** Runs a query of one row and one column, with a value for each parameter. */
  @Nullable Object evaluate(@Nullable Object[] values) throws SQLException {
    bindAndStep(values);
    return core.pointer.<@Nullable Object, SQLException>safeRun((db, pointer) -> {
      Object value = readValue(db, pointer, 0);
      db.reset(pointer);
      return value;
    });
  }

  /** A value in the form in which the driver binds it. */
  static @Nullable Object toBindValue(@Nullable Object value) {
    if (value instanceof BigDecimal number) {
      boolean fitsInLong = number.scale() <= 0 && number.precision() - number.scale() < 19;
      return fitsInLong ? (Object) number.longValue() : (Object) number.doubleValue();
    }
    return value instanceof Blob blob ? HEX.parseHex(blob.hex()) : value;
  }

  /** The driver closes a statement after some errors. */
  boolean isClosed() {
    return core.pointer.isClosed();
  }

  Outcome readRows(List<String> columns, ResultBuffer buffer) throws SQLException {
    return core.pointer.<Outcome, SQLException>safeRun((db, pointer) -> {
      try {
        return readRows(db, pointer, columns, buffer);
      } finally {
        db.reset(pointer);
      }
    });
  }

  private Outcome readRows(DB db, long pointer, List<String> columns, ResultBuffer buffer)
      throws SQLException {
    int status;
    while ((status = db.step(pointer)) == Codes.SQLITE_ROW) {
      @Nullable Object[] row = new Object[columns.size()];
      for (int column = 0; column < row.length; column++) {
        row[column] = readValue(db, pointer, column);
        if (!buffer.tryReserveValue(row[column])) {
          return buffer.createSizeLimitFailure();
        }
      }
      buffer.addRow(row);
    }
    if (status != Codes.SQLITE_DONE) {
      db.throwex(status);
    }
    return buffer.toRows(columns);
  }

  private @Nullable Object readValue(DB db, long pointer, int column) throws SQLException {
    return switch (db.column_type(pointer, column)) {
      case Codes.SQLITE_INTEGER -> (Object) db.column_long(pointer, column);
      case Codes.SQLITE_FLOAT -> (Object) db.column_double(pointer, column);
      // The driver returns bytes several times faster than text.
      case Codes.SQLITE_TEXT ->
          utf8
              ? new String(db.column_blob(pointer, column), UTF_8)
              : db.column_text(pointer, column);
      case Codes.SQLITE_BLOB -> new Blob(HEX.formatHex(db.column_blob(pointer, column)));
      default -> null;
    };
  }

  @Override
  public void close() {
    try {
      statement.close();
    } catch (SQLException _) {
      // Closing repeats the error of the last run, which has been reported.
    }
  }
}
