package dev.relmatch.exec.witness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.exec.Rows;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Replays a witness on a JDBC connection to SQLite that shares no code with the search. */
final class WitnessReplay implements AutoCloseable {
  private final Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");

  WitnessReplay(String ddl, String inserts) throws SQLException {
    executeScript(ddl + ";\n" + inserts);
  }

  /**
   * Asserts that the rows of {@code witness} satisfy the schema's constraints and produce its
   * results.
   */
  static void verifyWitness(String ddl, String gold, String pred, Witness witness)
      throws SQLException {
    try (WitnessReplay replay = new WitnessReplay(ddl, witness.inserts())) {
      assertThat(replay.queryRows("PRAGMA foreign_key_check")).as(witness.inserts()).isEmpty();
      assertThat(replay.queryRows(substituteClock(witness.now(), gold)))
          .isEqualTo(formatRows(witness.gold()));
      if (!pred.contains("random")) {
        assertThat(replay.queryRows(substituteClock(witness.now(), pred)))
            .isEqualTo(formatRows(witness.pred()));
      }
    }
    assertThat(witness.gold()).isNotEqualTo(witness.pred());
  }

  private static String substituteClock(String now, String sql) {
    return now == null ? sql : sql.replace("'now'", "'" + now + "'");
  }

  private static List<String> formatRows(Rows rows) {
    return rows.rows().stream().map(Object::toString).toList();
  }

  void executeScript(String script) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(script);
    }
  }

  List<String> queryRows(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      while (results.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
          row.add(results.getObject(column));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
