package dev.relmatch.cli;

import static dev.relmatch.cli.Workspace.formatPair;
import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.Result;
import dev.relmatch.Verdict;
import dev.relmatch.cli.Workspace.CommandOutput;
import dev.relmatch.suite.JsonTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class EvalCommandTest {
  private static final String GOLD = "SELECT id FROM person WHERE age >= 34";
  private static final String INCORRECT_PRED = "SELECT id FROM person WHERE age > 34";

  private Workspace workspace;

  @BeforeEach
  void createWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  @Test
  void evaluatesExampleIdempotentlyWithDefaults() {
    CommandOutput first = workspace.runCommand("eval ../datasets/example/pairs.jsonl --out ~/run");
    assertThat(first.status()).as(first.err()).isZero();
    assertThat(first.out()).containsPattern("^Accuracy [0-9.]+% \\(\\d+ pairs, sqlite\\)");
    assertThat(workspace.readResults("run").getFirst().scores())
        .containsOnlyKeys("equivalence", "relpm", "gmn", "exec");
    assertThat(workspace.directory().resolve("run/report.html")).isNotEmptyFile();
    CommandOutput second = workspace.runCommand("eval ../datasets/example/pairs.jsonl --out ~/run");
    assertThat(second.status()).isZero();
    assertThat(second.out()).isEqualTo(first.out());
  }

  @Test
  void reportsLabelAgreementAndContradictions() {
    workspace.writeFile("people.sql", Workspace.DDL);
    workspace.writeFile(
        "p.csv",
        """
        id,db_id,gold,pred,label
        right,people,%1$s,%1$s,1
        wrong,people,%1$s,%2$s,0
        lenient,people,%1$s,%2$s,1
        """
            .formatted(GOLD, INCORRECT_PRED));
    assertThat(workspace.runCommand("eval ~/p.csv --metrics exact --out ~/run").out())
        .startsWith("Accuracy 33.3% (3 pairs, sqlite)")
        .containsPattern("exact +0.750 +0.500-1.000 +0.500 +0.500 +1.00 +66.7% +0.0% +50.0%")
        .containsPattern("lenient +labelled 1, but different \\(ordinary\\)");
    JsonNode summary = readSummary();
    assertThat(summary.at("/metrics/exact/auc").asDouble()).isEqualTo(0.75);
    assertThat(summary.at("/contradicted_labels/0/id").asString()).isEqualTo("lenient");
    assertThat(summary.at("/format_version").asInt()).isEqualTo(1);
  }

  @Test
  void comparesLeaderboardMetricWithWitnesses() throws Exception {
    createDatabase("db/people/people.sqlite", "(1, 'a', 50)");
    workspace.writeFile(
        "gold.sql",
        String.join("\tpeople\n", GOLD, GOLD + " AND id > 9", "SELECT x FROM person", ""));
    workspace.writeFile("pred.txt", String.join("\n", INCORRECT_PRED, GOLD + " AND id > 9", GOLD));
    CommandOutput output =
        workspace.runCommand(
            "eval --gold ~/gold.sql --pred ~/pred.txt --db ~/db --etype exec --out ~/run");
    assertThat(output.out())
        .contains("spider-exec accepts 1 prediction that a witness refutes")
        .contains("spider-exec: 1 gold failed on the data, and 1 returned no rows");
    assertThat(readSummary().at("/metrics/spider-exec/mean").asDouble()).isEqualTo(2 / 3.0);
  }

  @Test
  void requiresMatchOnEveryDatabaseInDirectory() throws Exception {
    createDatabase("db/people/people.sqlite", "(1, 'a', 50)");
    workspace.writeFile("db/people/._people.sqlite", "not a database");
    workspace.writeFile("p.jsonl", formatPair("1", GOLD, INCORRECT_PRED));
    String eval = "eval ~/p.jsonl --db ~/db --metrics spider-exec --out ~/run";
    assertThat(workspace.runCommand(eval).out())
        .contains("without verdicts")
        .containsPattern("spider-exec +1.000");
    createDatabase("db/people/more.sqlite", "(1, 'a', 34)");
    assertThat(workspace.runCommand(eval).err()).contains("contains a run with other databases");
    assertThat(workspace.runCommand(eval + " --overwrite").out())
        .containsPattern("spider-exec +0.000");
  }

  @Test
  void rejectsMissingDatabaseAndDialectMismatch() throws Exception {
    workspace.writeFile("people.sql", Workspace.DDL);
    workspace.writeFile("p.jsonl", formatPair("1", GOLD, GOLD));
    Files.createDirectory(workspace.directory().resolve("db"));
    String eval = "eval ~/p.jsonl --schemas ~/ --db ~/db --metrics exact --out ~/run";
    assertThat(workspace.runCommand(eval).err())
        .contains("--db has no database for the db_id 'people'");
    createDatabase("db/people/people.sqlite", "(1, 'a', 50)");
    assertThat(workspace.runCommand(eval + " --dialect postgres").err())
        .contains("is read by SQLite's rules");
  }

  @Test
  void usesTablesJsonKeyOnlyIfDeclaredInDdl() {
    workspace.writeFile(
        "tables.json",
        """
        [{"db_id": "people", "table_names_original": ["person"],
          "column_names_original": [[-1, "*"], [0, "id"], [0, "age"]],
          "column_types": ["text", "number", "number"], "primary_keys": [1], "foreign_keys": []}]
        """);
    workspace.writeFile("ddl/people.sql", Workspace.DDL);
    workspace.writeFile(
        "p.jsonl", formatPair("1", "SELECT id FROM person", "SELECT DISTINCT id FROM person"));
    workspace.runCommand("eval ~/p.jsonl --table ~/tables.json --metrics exact --out ~/alone");
    workspace.runCommand(
        "eval ~/p.jsonl --table ~/tables.json --schemas ~/ddl --metrics exact --out ~/both");
    assertThat(workspace.readResults("alone"))
        .extracting(Result::verdict)
        .containsExactly(Verdict.UNKNOWN);
    assertThat(workspace.readResults("both"))
        .extracting(Result::verdict)
        .containsExactly(Verdict.EQUIVALENT);
  }

  @Test
  void redactsSecretsInStoredOptions() {
    workspace.writeFile("people.sql", Workspace.DDL);
    workspace.writeFile("p.jsonl", formatPair("1", GOLD, GOLD));
    workspace.runCommand(
        "eval ~/p.jsonl --metrics exact --out ~/run --option llm-judge.endpoint=http://me:hunter2@localhost/v1?sig=hunter2");
    assertThat(readSummary().at("/settings/options/llm-judge.endpoint").asString())
        .isEqualTo("http://localhost/v1");
    assertThat(workspace.readFile("run/run.json") + workspace.readFile("run/report.html"))
        .doesNotContain("hunter2");
  }

  private JsonNode readSummary() {
    return JsonTree.read(workspace.directory().resolve("run/summary.json"));
  }

  private void createDatabase(String name, String row) throws IOException, SQLException {
    Path file = workspace.directory().resolve(name);
    Files.createDirectories(file.getParent());
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(Workspace.DDL + "INSERT INTO person VALUES " + row);
    }
  }
}
