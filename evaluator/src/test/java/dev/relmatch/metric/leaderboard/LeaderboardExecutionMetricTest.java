package dev.relmatch.metric.leaderboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.Settings;
import dev.relmatch.exec.Database;
import dev.relmatch.exec.sqlite.SqliteFile;
import dev.relmatch.sql.ddl.SchemaReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaderboardExecutionMetricTest {
  private static final String DDL = "CREATE TABLE t (a INT, b TEXT, net_value INT);";
  private static final Settings SETTINGS =
      Settings.DEFAULT.withMetrics(
          "spider-exec", "spider-exec-keep-distinct", "bird-ex", "bird-soft-f1");

  private static Database firstDatabase;
  private static Database secondDatabase;

  @BeforeAll
  static void createDatabases(@TempDir Path directory) throws SQLException {
    firstDatabase =
        createDatabase(directory.resolve("first.sqlite"), "(1, 'x', 5), (2, 'x', 5), (3, 'y', 5)");
    secondDatabase = createDatabase(directory.resolve("second.sqlite"), "(1, 'z', 5), (9, 'z', 5)");
  }

  private static Database createDatabase(Path file, String rows) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(DDL + "INSERT INTO t VALUES " + rows);
    }
    return SqliteFile.open(file);
  }

  @AfterAll
  static void closeDatabases() {
    firstDatabase.close();
    secondDatabase.close();
  }

  private static Result evaluatePair(
      Settings settings, String gold, String pred, Database... databases) {
    try (Evaluator evaluator = Evaluator.create(settings)) {
      return evaluator.evaluate(
          Pair.of(SchemaReader.read(DDL), gold, pred).withDatabases(List.of(databases)));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SELECT DISTINCT b FROM t # SELECT b FROM t # 1 # 0 # 1 # 1
          SELECT count(DISTINCT b) FROM t # SELECT count(b) FROM t # 1 # 0 # 0 # 0
          SELECT 'distinct' # SELECT '' # 0 # 0 # 0 # 0
          SELECT a, b FROM t # SELECT b, a FROM t # 1 # 1 # 0 # 1
          SELECT a AS x, b AS y FROM t # SELECT a AS y, b AS x FROM t # 1 # 1 # 1 # 1
          SELECT a FROM t # SELECT a FROM t ORDER BY a DESC # 1 # 1 # 1 # 0.3333
          SELECT a FROM t ORDER BY a # SELECT a FROM t ORDER BY a DESC # 0 # 0 # 1 # 0.3333
          SELECT a FROM t WHERE b != 'order by' # SELECT a FROM t ORDER BY -a # 0 # 0 # 1 # 0.3333
          SELECT 1 # SELECT 1.0 # 1 # 1 # 1 # 1
          SELECT 1 # SELECT '1' # 0 # 0 # 0 # 0
          SELECT 0.3 # SELECT 0.1 + 0.2 # 0 # 0 # 0 # 0
          SELECT a FROM t WHERE 0 # SELECT a, b FROM t WHERE 0 # 1 # 1 # 1 # 1
          SELECT a FROM t WHERE a = 1 # SELECT a FROM t WHERE a = value # 1 # 1 # 0 # 0
          SELECT net_value FROM t # SELECT net_value FROM t # 0 # 0 # 1 # 1
          SELECT a FROM t WHERE a >= 2 # SELECT a FROM t WHERE a > = 2 # 1 # 1 # 0 # 0
          SELECT 2020 # SELECT YEAR( CURDATE() ) # 1 # 1 # 0 # 0
          SELECT 1 # SELECT 1; SELECT 2 # 1 # 0 # 0 # 0
          SELECT a FROM t # SELECT a, b FROM t WHERE a < 3 # 0 # 0 # 0 # 0.5714
          SELECT a FROM t # DROP TABLE t # 0 # 0 # 0 # 0
          """)
  void matchesLeaderboardScores(
      String gold, String pred, double spider, double keepDistinct, double bird, double softF1) {
    Result result = evaluatePair(SETTINGS, gold, pred, firstDatabase);

    assertThat(result.scores())
        .containsEntry("spider-exec", spider)
        .containsEntry("spider-exec-keep-distinct", keepDistinct)
        .containsEntry("bird-ex", bird);
    assertThat(result.scores().get("bird-soft-f1")).isCloseTo(softF1, within(1e-4));
  }

  @Test
  void requiresMatchOnEveryDatabase() {
    String gold = "SELECT a FROM t";
    String pred = "SELECT a FROM t WHERE a < 5";

    assertThat(evaluatePair(SETTINGS, gold, pred, firstDatabase).scores())
        .containsEntry("spider-exec", 1.0);
    assertThat(evaluatePair(SETTINGS, gold, pred, firstDatabase, secondDatabase).scores())
        .containsEntry("spider-exec", 0.0);
  }

  @Test
  void flagsFailedAndEmptyGolds() {
    Result failed = evaluatePair(SETTINGS, "SELECT c FROM t", "SELECT c FROM t", firstDatabase);
    String selectiveQuery = "SELECT a FROM t WHERE a = 9";

    assertThat(failed.scores()).containsEntry("bird-ex", 0.0);
    assertThat(failed.details()).containsKey("bird-ex.gold_failed");
    assertThat(evaluatePair(SETTINGS, selectiveQuery, selectiveQuery, firstDatabase).details())
        .containsKey("bird-ex.gold_empty");
    assertThat(
            evaluatePair(SETTINGS, selectiveQuery, selectiveQuery, firstDatabase, secondDatabase)
                .details())
        .isEmpty();
  }

  @Test
  void appliesConfiguredTimeoutToInfiniteQuery() {
    String infiniteQuery =
        "WITH r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r";
    Settings settings = SETTINGS.withMetrics("bird-ex").withTimeLimit(Duration.ofMillis(500));

    Result result = evaluatePair(settings, "SELECT 1", infiniteQuery, firstDatabase);

    assertThat(result.scores()).containsEntry("bird-ex", 0.0);
    assertThat(result.notes().get("bird-ex")).startsWith("the prediction failed");
  }
}
