package dev.relmatch.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.print.SqlPrinter;
import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.sql.schema.Table;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A real SQLite database of random rows, on which a query and its plan must agree. */
final class RandomSqliteDatabase implements AutoCloseable {
  private static final int ROW_COUNT = 7;

  private final Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
  private final long seed;

  RandomSqliteDatabase(Schema schema, long seed) throws SQLException {
    this.seed = seed;
    Random random = new Random(seed);
    try (Statement statement = connection.createStatement()) {
      for (String ddl : schema.statements()) {
        statement.execute(ddl);
      }
      for (Table table : schema.tables()) {
        for (int row = 0; row < ROW_COUNT; row++) {
          StringJoiner values = new StringJoiner(", ", "(", ")");
          for (Column column : table.columns()) {
            List<String> candidates = getCandidateValues(column);
            boolean isNull = !column.notNull() && random.nextInt(5) == 0;
            values.add(isNull ? "NULL" : candidates.get(random.nextInt(candidates.size())));
          }
          statement.execute("INSERT OR IGNORE INTO \"" + table.name() + "\" VALUES " + values);
        }
      }
    }
  }

  private static List<String> getCandidateValues(Column column) {
    if (Ascii.toLowerCase(column.declaredType()).contains("date")) {
      return List.of("'2020-01-31'", "'2021-06-01'", "'1999-12-31'");
    }
    return switch (column.type().family()) {
      case INTEGER -> List.of("0", "1", "2", "3", "-1", "10");
      case REAL, NUMBER -> List.of("0", "1", "2.5", "-1.5", "10");
      case TEXT -> List.of("'a'", "'A'", "'b'", "'a '", "'1'", "'01'", "'2.5'", "'10'", "''");
      default -> List.of("1", "2.5", "'1'", "'a'", "'10'", "x'61'");
    };
  }

  /** Returns SQLite's error message from preparing {@code sql}, or null on success. */
  @Nullable String getPrepareError(String sql) {
    try (PreparedStatement _ = connection.prepareStatement(sql)) {
      return null;
    } catch (SQLException e) {
      return String.valueOf(e.getMessage());
    }
  }

  List<String> getColumnNames(String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      List<String> names = new ArrayList<>();
      for (int column = 1; column <= statement.getMetaData().getColumnCount(); column++) {
        names.add(Ascii.toLowerCase(statement.getMetaData().getColumnLabel(column)));
      }
      return names;
    }
  }

  /**
   * Asserts that {@code plan} and {@code sql} return the same rows, with values of the plan's
   * types.
   */
  void assertSameResult(String sql, Query plan) throws SQLException {
    String printedSql = SqlPrinter.toSqliteSql(plan);
    assertThat(queryRows(printedSql, plan))
        .as("%s%nplanned as %s%non the rows of seed %s", sql, printedSql, seed)
        .isEqualTo(queryRows(sql, plan));
  }

  private List<String> queryRows(String sql, Query plan) throws SQLException {
    List<Type> types = plan.root().types();
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 0; column < types.size(); column++) {
          Object value = result.getObject(column + 1);
          assertThat(value == null || matchesType(value, types.get(column)))
              .as("%s gives %s as %s", sql, value, types.get(column))
              .isTrue();
          row.add(formatValue(value));
        }
        rows.add(row.toString());
      }
    }
    if (!plan.ordered()) {
      Collections.sort(rows);
    }
    return rows;
  }

  private static boolean matchesType(Object value, Type type) {
    return switch (type.family()) {
      case BOOLEAN -> value.equals(0) || value.equals(1);
      case INTEGER -> value instanceof Integer || value instanceof Long;
      case REAL -> value instanceof Double;
      case NUMBER -> value instanceof Number;
      case TEXT -> value instanceof String;
      case BLOB -> value instanceof byte[];
      default -> true;
    };
  }

  private static String formatValue(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return "x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof Number number) {
      return Double.toString(number.doubleValue() + 0.0);
    }
    return value == null ? "NULL" : "'" + value + "'";
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
