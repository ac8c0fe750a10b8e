package dev.relmatch.exec.sqlite;

import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One table of a sandbox. It caches its rows in {@code storedRows} to skip redundant writes. */
final class StoredTable {
  /**
   * Up to this column count, binding NULLs is cheaper than looking up a statement with NULL
   * literals.
   */
  private static final int MAX_NARROW_COLUMN_COUNT = 10;

  private static final int MAX_STATEMENTS = 64;

  private final RestrictedConnection connection;
  private final Table table;
  private final SqliteStatement deleteStatement;
  private final BitSet writableColumns = new BitSet();
  private final BitSet notNullColumns = new BitSet();
  private final Map<BitSet, SqliteStatement> insertStatements = new HashMap<>();
  private final List<@Nullable Object[]> storedRows = new ArrayList<>();

  StoredTable(RestrictedConnection connection, Table table) throws SQLException {
    this.connection = connection;
    this.table = table;
    this.deleteStatement =
        connection.prepare("DELETE FROM " + SqliteDefinitions.quoteIdentifier(table.name()));
    for (int position = 0; position < table.columns().size(); position++) {
      Column column = table.columns().get(position);
      writableColumns.set(position, column.generated() == null);
      notNullColumns.set(position, column.generated() == null && column.notNull());
    }
  }

  /** Replaces the table's rows with {@code rows}. Returns false if one violates a constraint. */
  boolean replaceRows(List<@Nullable Object[]> rows) throws SQLException {
    if (!startsWithStoredRows(rows)) {
      deleteStatement.execute();
      storedRows.clear();
    }
    if (storedRows.size() == rows.size()) {
      return true;
    }
    BitSet boundColumns =
        table.columns().size() <= MAX_NARROW_COLUMN_COUNT
            ? writableColumns
            : findPopulatedColumns(rows);
    SqliteStatement insert = getInsertStatement(boundColumns);
    @Nullable Object[] values = new Object[boundColumns.cardinality()];
    for (int index = storedRows.size(); index < rows.size(); index++) {
      @Nullable Object[] row = rows.get(index);
      int parameterIndex = 0;
      for (int column = boundColumns.nextSetBit(0);
          column >= 0;
          column = boundColumns.nextSetBit(column + 1)) {
        // SQLite allows NULL in a primary key, or generates a value for it.
        if (row[column] == null && notNullColumns.get(column)) {
          return false;
        }
        values[parameterIndex++] = SqliteStatement.toBindValue(row[column]);
      }
      try {
        insert.bindAndStep(values);
      } catch (SQLException _) {
        if (insert.isClosed()) {
          insertStatements.remove(boundColumns);
        }
        return false;
      }
      storedRows.add(row.clone());
    }
    return true;
  }

  private boolean startsWithStoredRows(List<@Nullable Object[]> rows) {
    if (rows.size() < storedRows.size()) {
      return false;
    }
    for (int index = 0; index < storedRows.size(); index++) {
      if (!Arrays.equals(storedRows.get(index), rows.get(index))) {
        return false;
      }
    }
    return true;
  }

  private BitSet findPopulatedColumns(List<@Nullable Object[]> rows) {
    BitSet populated = (BitSet) notNullColumns.clone();
    for (@Nullable Object[] row : rows) {
      for (int column = 0; column < row.length; column++) {
        if (row[column] != null) {
          populated.set(column);
        }
      }
    }
    populated.set(writableColumns.nextSetBit(0));
    populated.and(writableColumns);
    return populated;
  }

  private SqliteStatement getInsertStatement(BitSet boundColumns) throws SQLException {
    SqliteStatement insert = insertStatements.get(boundColumns);
    if (insert == null) {
      if (insertStatements.size() == MAX_STATEMENTS) {
        insertStatements.values().forEach(SqliteStatement::close);
        insertStatements.clear();
      }
      StringJoiner values = new StringJoiner(",", " VALUES (", ")");
      for (int column = writableColumns.nextSetBit(0);
          column >= 0;
          column = writableColumns.nextSetBit(column + 1)) {
        values.add(boundColumns.get(column) ? "?" : "NULL");
      }
      // OR ABORT overrides a table's own ON CONFLICT, which would drop or replace rows silently.
      insert =
          connection.prepare(
              "INSERT OR ABORT INTO " + SqliteDefinitions.quoteIdentifier(table.name()) + values);
      insertStatements.put(boundColumns, insert);
    }
    return insert;
  }
}
