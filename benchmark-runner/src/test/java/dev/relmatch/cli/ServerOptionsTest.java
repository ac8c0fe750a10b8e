package dev.relmatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.Result;
import dev.relmatch.Verdict;
import dev.relmatch.cli.Workspace.CommandOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfEnvironmentVariable(
    named = "RELMATCH_TEST_POSTGRES",
    matches = ".+",
    disabledReason = "needs the PostgreSQL server of .ci/databases")
class ServerOptionsTest {
  private static final String SERVER_URL = System.getenv("RELMATCH_TEST_POSTGRES");
  private static final String DATABASE_NAME = "relmatch_command_" + ProcessHandle.current().pid();
  private static final String GOLD = "SELECT id FROM person WHERE age >= 34";

  @TempDir Path directory;

  @BeforeAll
  static void createDatabase() throws SQLException {
    executeSql(SERVER_URL, "CREATE DATABASE " + DATABASE_NAME);
    executeSql(getDatabaseUrl(), Workspace.DDL + "INSERT INTO person VALUES (1, 'a', 50)");
  }

  @AfterAll
  static void dropDatabase() throws SQLException {
    executeSql(SERVER_URL, "DROP DATABASE " + DATABASE_NAME + " WITH (FORCE)");
  }

  @Test
  void configuresRunFromJdbcUrlWithoutLeakingPassword() throws IOException {
    var workspace = new Workspace(directory);
    workspace.writeFile(
        "p.jsonl", Workspace.formatPair("1", GOLD, "SELECT id FROM person WHERE age::int > 34"));
    CommandOutput output =
        workspace.runCommand(
            "eval ~/p.jsonl --metrics exec --out ~/run",
            "--db",
            getDatabaseUrl(),
            "--engine",
            getDatabaseUrl());
    assertThat(output.out()).as(output.err()).contains("(1 pair, postgres)");
    Result result = workspace.readResults("run").getFirst();
    assertThat(result.verdict()).isEqualTo(Verdict.DIFFERENT);
    assertThat(result.witnessView().engine()).isEqualTo("server");
    assertThat(result.scores()).containsEntry("exec", 1.0);
    String password = SERVER_URL.replaceFirst(".*password=([^&]+).*", "$1");
    assertThat(output.out() + output.err()).doesNotContain(password);
    try (Stream<Path> files = Files.list(directory.resolve("run"))) {
      assertThat(files).allSatisfy(file -> assertThat(file).content().doesNotContain(password));
    }
  }

  @Test
  void reportsAuthenticationFailureAsBadInput() {
    var workspace = new Workspace(directory);
    CommandOutput output =
        workspace.runCommand(
            "compare --schema",
            getDatabaseUrl().replaceFirst("password=[^&]+", "password=hunter2"),
            GOLD,
            GOLD);
    assertThat(output.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(output.err()).contains("authentication failed").doesNotContain("hunter2");
  }

  private static String getDatabaseUrl() {
    return SERVER_URL.replaceFirst("/[^/?]+\\?", "/" + DATABASE_NAME + "?");
  }

  private static void executeSql(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
