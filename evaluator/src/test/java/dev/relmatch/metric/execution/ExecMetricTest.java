package dev.relmatch.metric.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.Settings;
import dev.relmatch.UnknownCause;
import dev.relmatch.Verdict;
import dev.relmatch.exec.Database;
import dev.relmatch.exec.sqlite.SqliteFile;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecMetricTest {
  private static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE TABLE team (id INT PRIMARY KEY);
          CREATE TABLE player (id INT PRIMARY KEY, age INT NOT NULL CHECK (age > 0), team_id INT NOT NULL REFERENCES team);
          """);

  /** The tables of {@code SCHEMA} without constraints, as in real database files. */
  private static final String UNCONSTRAINED_DDL =
      "CREATE TABLE team (id INT); CREATE TABLE player (id INT, age INT, team_id INT); INSERT INTO team VALUES (1);";

  private static final String TWO_ROWS = "(1, 20, 1), (2, 30, 1)";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT id, age FROM player          | SELECT age, id FROM player ORDER BY 1 DESC | 1 |
          SELECT id FROM player ORDER BY age  | SELECT id FROM player ORDER BY age DESC    | 0 | the rows come in another order
          SELECT id FROM player               | SELECT nam FROM player                     | 0 | the prediction fails: no such column: nam
          SELECT id FROM player               | DROP TABLE player                          | 0 | the prediction fails: not a query: it starts with DROP
          SELECT nam FROM player              | SELECT id FROM player                      |   | the gold fails: no such column: nam
          """)
  void reportsScoreAndNote(String gold, String pred, Double score, String note) {
    Result result = evaluatePair(gold, pred, TWO_ROWS);
    assertThat(result.scores()).containsEntry("exec", score);
    assertThat(result.notes().get("exec")).isEqualTo(note);
    assertThat(result.details().containsKey("exec.gold_failed")).isEqualTo(score == null);
  }

  @Test
  void requiresMatchOnEveryDatabase() {
    String gold = "SELECT id FROM player WHERE age >= 34";
    String pred = "SELECT id FROM player WHERE age > 34";
    Result oneDatabaseResult = evaluatePair(gold, pred, TWO_ROWS);
    assertThat(oneDatabaseResult.scores()).containsEntry("exec", 1.0);
    assertThat(oneDatabaseResult.details()).containsEntry("exec.gold_empty", 1.0);
    Result twoDatabaseResult = evaluatePair(gold, pred, TWO_ROWS, "(1, 34, 1)");
    assertThat(twoDatabaseResult.scores()).containsEntry("exec", 0.0);
    assertThat(twoDatabaseResult.notes().get("exec")).startsWith("on rows1, ");
    assertThat(twoDatabaseResult.details()).doesNotContainKey("exec.gold_empty");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT count(age) FROM player  | SELECT count(*) FROM player | (1, NULL, 1)           | NOT NULL player(age)
          SELECT id FROM player WHERE age > 0 | SELECT id FROM player | (1, 0, 1) | CHECK player(age > 0)
          SELECT DISTINCT id FROM player | SELECT id FROM player       | (1, 20, 1), (1, 30, 1) | UNIQUE player(id)
          SELECT age FROM player JOIN team ON team_id = team.id | SELECT age FROM player | (1, 20, 7) | FOREIGN KEY player(team_id) REFERENCES team(id)
          SELECT id FROM player WHERE age > 20 | SELECT id FROM player WHERE age >= 21 | (1, 20.5, 1) | the type INT of player(age)
          """)
  void invalidatesProofOnConstraintViolation(
      String gold, String pred, String rows, String violatedConstraint) {
    assertThat(evaluatePair(gold, pred, TWO_ROWS).verdict()).isEqualTo(Verdict.EQUIVALENT);
    Result result = evaluatePair(gold, pred, rows);
    assertThat(result.cause()).isEqualTo(UnknownCause.BROKEN_CONSTRAINT);
    assertThat(result.reason()).endsWith("which breaks " + violatedConstraint);
  }

  @Test
  void ignoresNondeterministicMismatchInProofValidation() {
    String rows = "(2, 30, 1), (1, 20, 1); CREATE INDEX young ON player (age)";
    Result result =
        evaluatePair(
            "SELECT group_concat(id) FROM player",
            "SELECT group_concat(id) FROM player INDEXED BY young WHERE age NOTNULL",
            rows);
    assertThat(result.scores()).containsEntry("exec", 0.0);
    assertThat(result.cause()).isNotEqualTo(UnknownCause.BROKEN_CONSTRAINT);
  }

  private static Result evaluatePair(String gold, String pred, String... playerRows) {
    List<Database> databases = new ArrayList<>();
    for (String rows : playerRows) {
      databases.add(
          SqliteFile.fromScript(
              "rows" + databases.size(), UNCONSTRAINED_DDL + "INSERT INTO player VALUES " + rows));
    }
    try (Evaluator evaluator = Evaluator.create(Settings.DEFAULT.withMetrics("exec"))) {
      return evaluator.evaluate(Pair.of(SCHEMA, gold, pred).withDatabases(databases));
    } finally {
      databases.forEach(Database::close);
    }
  }
}
