package dev.relmatch.exec;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.dialect.Dialects;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** The servers that {@code .ci/databases start} runs. */
public enum TestServer {
  POSTGRES,
  MYSQL;

  public Dialect getDialect() {
    return Dialects.named(name());
  }

  /** The server's URL. Without the server the test is skipped. */
  public String getUrl() {
    String url = System.getenv("RELMATCH_TEST_" + name());
    if (url == null) {
      System.err.println("Skipped: no " + name() + " test server; see .ci/databases");
    }
    assumeTrue(url != null, "no " + name() + " test server; see .ci/databases");
    return url;
  }

  /** Creates a database that simulates a user's database. */
  public UserDatabase createDatabase(String... statements) throws SQLException {
    String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    executeStatements(getUrl(), "CREATE DATABASE " + name);
    UserDatabase database =
        new UserDatabase(this, name, getUrl().replaceFirst("/\\w+\\?", "/" + name + "?"));
    executeStatements(database.url(), statements);
    return database;
  }

  /**
   * Executes {@code statements} with full privileges, and returns the first column of their
   * results.
   */
  public static List<String> executeStatements(String url, String... statements)
      throws SQLException {
    List<String> values = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        if (statement.execute(sql)) {
          for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
            values.add(rows.getString(1));
          }
        }
      }
    }
    return values;
  }

  /** A database that is dropped on closing. */
  public record UserDatabase(TestServer server, String name, String url) implements AutoCloseable {
    @Override
    public void close() throws SQLException {
      executeStatements(
          server.getUrl(), "DROP DATABASE " + name + (server == POSTGRES ? " WITH (FORCE)" : ""));
    }
  }
}
