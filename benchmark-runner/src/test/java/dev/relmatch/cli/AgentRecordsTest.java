package dev.relmatch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.relmatch.cli.Workspace.CommandOutput;
import dev.relmatch.suite.JsonTree;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Samples, dialogues, retrieval and approvals, from records that already have predictions. */
class AgentRecordsTest {
  private static final String GOLD = "SELECT name FROM person WHERE age > 7";
  private static final String EXTRA_COLUMN = "SELECT name, age FROM person WHERE age > 7";
  private static final String EXTRA_COLUMN_REWRITE =
      "SELECT p.name, p.age FROM person p WHERE 7 < p.age";
  private static final String EVAL =
      "eval ~/p.jsonl --metrics exact,context-recall,context-precision --overwrite --out ~/run";

  private Workspace workspace;

  @BeforeEach
  void writeSchema(@TempDir Path directory) {
    workspace = new Workspace(directory);
    workspace.writeFile("people.sql", Workspace.DDL + " CREATE TABLE pet (id INTEGER, name TEXT);");
  }

  @Test
  void estimatesPassRatesAndAgreement() {
    JsonNode samples =
        evaluateRecords("'pred': ['$RIGHT', '$EXTRA', '$REWRITE', 'SELECT nothing']")
            .get("samples");
    assertThat(workspace.readResults("run").getFirst().sampleClusters())
        .containsExactly(0, 1, 1, 3);
    assertThat(samples.get("agreement").asDouble()).isCloseTo(1 / 6.0, within(1e-12));

    samples =
        evaluateRecords(
                "'pred': ['$RIGHT', '$EXTRA', '$RIGHT']",
                "'pred': ['$EXTRA', '$REWRITE', '$EXTRA']")
            .get("samples");
    Map<String, Double> expected =
        Map.of(
            "mean_accuracy",
            1 / 3.0,
            "pass@2",
            0.5,
            "pass^2",
            1 / 6.0,
            "pass^3",
            0.0,
            "agreement",
            2 / 3.0,
            "unanimous",
            0.5);
    for (Map.Entry<String, Double> entry : expected.entrySet()) {
      assertThat(samples.get(entry.getKey()).asDouble())
          .as(entry.getKey())
          .isCloseTo(entry.getValue(), within(1e-12));
    }
    assertThat(workspace.runCommand(EVAL + " --fail-under accuracy=0.4").status())
        .isEqualTo(ExitStatus.FAILED);
  }

  @Test
  void groupsTurnsByFirstQuestionOrId() {
    JsonNode dialogues =
        evaluateRecords(
                "'question': 'a', 'pred': '$RIGHT'",
                "'question': 'b2', 'history': [{'role': 'user', 'content': 'b'}, {'role': 'assistant', 'content': 'x'}], 'pred': '$EXTRA'",
                "'question': 'b', 'pred': '$RIGHT'",
                "'question': 'a2', 'history': [{'question': 'a', 'sql': 'x'}], 'pred': '$RIGHT'",
                "'dialogue_id': 1, 'pred': '$EXTRA'",
                "'dialogue_id': 1, 'pred': '$EXTRA'")
            .get("dialogues");
    assertThat(dialogues.get("count").asInt()).isEqualTo(3);
    assertThat(dialogues.get("accuracy").asDouble()).isEqualTo(1 / 3.0);
    assertThat(dialogues.at("/turns/1/accuracy").asDouble()).isEqualTo(2 / 3.0);
    assertThat(dialogues.at("/turns/2/accuracy").asDouble()).isEqualTo(1 / 3.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ['person']                                         | 1     | 1     | generation
          ['Person', 'pet']                                  | 1     | 0.5   | generation
          ['person', 'person.name', 'pet.name']              | 0.667 | 0.667 | retrieval
          {'person': ['name', 'age', 'id']}                  | 1     | 0.667 | generation
          [{'table': 'person', 'columns': ['name']}]         | 0.667 | 1     | retrieval
          {'tables': ['person'], 'columns': ['person.age']}  | 0.667 | 1     | retrieval
          'person.name, person.age'                          | 1     | 1     | generation
          []                                                 | 0     | 0     | retrieval
          """)
  void scoresRetrievedContext(String retrieved, double recall, double precision, String stage) {
    JsonNode summary = evaluateRecords("'pred': '$EXTRA', 'retrieved': " + retrieved);
    assertThat(summary.at("/metrics/context-recall/mean").asDouble())
        .isCloseTo(recall, within(1e-3));
    assertThat(summary.at("/metrics/context-precision/mean").asDouble())
        .isCloseTo(precision, within(1e-3));
    assertThat(summary.get("failure_stages").get(stage).asInt()).isEqualTo(1);
  }

  @Test
  void appliesApprovalUntilGoldOrSchemaChanges() {
    evaluateRecords("'pred': '$EXTRA'", "'pred': 'SELECT nothing'");
    assertThat(workspace.runCommand("approve ~/run 0 1 2 --out ~/ok.jsonl").err())
        .contains("invalid_pred", "no pair with this id");
    assertThat(workspace.runCommand("approve ~/run 0 --out ~/p.jsonl").err())
        .contains("not an approval");
    workspace.runCommand("approve ~/run 0 --out ~/ok.jsonl");
    assertThat(workspace.runCommand("approve ~/run 0 --out ~/ok.jsonl").out())
        .contains("already approved");
    assertThat(workspace.readFile("ok.jsonl")).hasLineCount(1);

    assertThat(runWithApprovals(GOLD, EXTRA_COLUMN.replace(">", ">=")).status())
        .isEqualTo(ExitStatus.FAILED);
    assertThat(runWithApprovals(GOLD, EXTRA_COLUMN_REWRITE).status()).isZero();
    assertThat(workspace.runCommand("report ~/run --format markdown").out())
        .contains("| Proved | 0 |", "| Approved | 1 |");
    assertThat(runWithApprovals(GOLD + "0", EXTRA_COLUMN).err())
        .contains("approvals of 1 pair lapsed");
    workspace.writeFile("people.sql", Workspace.DDL);
    assertThat(runWithApprovals(GOLD, EXTRA_COLUMN).status()).isEqualTo(ExitStatus.FAILED);
  }

  @Test
  void omitsRowsOfInlineSchemaAndListsItsWarnings() {
    String ddl =
        Workspace.DDL
            + " INSERT INTO person VALUES (1, NULL, 987654);"
            + " CREATE TRIGGER purge AFTER INSERT ON person BEGIN DELETE FROM person; END;";
    assertThat(evaluateRecords("'pred': '$EXTRA', 'schema': '" + ddl + "'").get("schema_warnings"))
        .hasSize(1);
    assertThat(workspace.readFile("run/pairs.jsonl"))
        .contains("CREATE TABLE")
        .doesNotContain("987654");
  }

  private CommandOutput runWithApprovals(String gold, String pred) {
    workspace.writeFile("p.jsonl", Workspace.formatPair("0", gold, pred));
    return workspace.runCommand(EVAL + " --approved ~/ok.jsonl --fail-under accuracy=1");
  }

  /**
   * Returns the summary of one record for each of {@code fields}, which is JSON with single quotes.
   */
  private JsonNode evaluateRecords(String... fields) {
    String lines =
        Stream.of(fields)
            .map(text -> "{'db_id': 'people', 'gold': '$RIGHT', " + text + "}\n")
            .collect(Collectors.joining());
    workspace.writeFile(
        "p.jsonl",
        lines
            .replace('\'', '"')
            .replace("$RIGHT", GOLD)
            .replace("$EXTRA", EXTRA_COLUMN)
            .replace("$REWRITE", EXTRA_COLUMN_REWRITE));
    CommandOutput output = workspace.runCommand(EVAL);
    assertThat(output.status()).as(output.err()).isZero();
    return JsonTree.read(workspace.readFile("run/summary.json"));
  }
}
