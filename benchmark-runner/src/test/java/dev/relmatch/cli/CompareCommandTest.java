package dev.relmatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.Result;
import dev.relmatch.Verdict;
import dev.relmatch.cli.Workspace.CommandOutput;
import dev.relmatch.json.Json;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareCommandTest {
  private static final String COMPARE = "compare --schema ~/people.sql --metrics relpm";
  private static final String GOLD = "SELECT id FROM person WHERE age >= 34";
  private static final String INCORRECT_PRED = "SELECT id FROM person WHERE age > 34";

  private Workspace workspace;

  @BeforeEach
  void writeSchema(@TempDir Path directory) {
    workspace = new Workspace(directory);
    workspace.writeFile("people.sql", Workspace.DDL);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT id FROM person | SELECT p.id FROM person p   | 0 | equivalent (sqlite)
          SELECT id FROM person | SELECT age FROM person      | 1 | different on ordinary data (sqlite)
          SELECT id FROM person | SELECT agee FROM person     | 1 | invalid_pred (sqlite)
          SELECT id FROM person | ''                          | 1 | invalid_pred (sqlite)
          SELECT id FROM persons | SELECT id FROM person      | 2 | invalid_gold (sqlite)
          SELECT random()       | SELECT random() + 1         | 3 | unknown (sqlite)
          """)
  void mapsVerdictToExitStatus(String gold, String pred, int status, String headline) {
    CommandOutput output = workspace.runCommand(COMPARE, gold, pred);
    assertThat(output.out()).startsWith(headline + "\n");
    assertThat(output.status()).isEqualTo(status);
    assertThat(output.err()).isEmpty();
  }

  @Test
  void printsWitnessAndBothResults() {
    assertThat(workspace.runCommand(COMPARE, GOLD, INCORRECT_PRED).out())
        .containsSubsequence("WHERE: gold has", "On this database", "person", "age", "34")
        .containsPattern("gold +prediction\n")
        .containsSubsequence("no rows", "INSERT INTO person", "relpm");
  }

  @Test
  void writesSingleLineJson() {
    CommandOutput output = workspace.runCommand(COMPARE + " --format json", GOLD, INCORRECT_PRED);
    Result result = Json.read(output.out());
    assertThat(output.out()).hasLineCount(1);
    assertThat(result.verdict()).isEqualTo(Verdict.DIFFERENT);
    assertThat(result.witness()).contains("34");
  }

  @Test
  void acceptsQueriesWithLeadingCommentOrCodeFence() {
    assertThat(
            workspace.runCommand(COMPARE, "-- gold\n" + GOLD, "```sql\n" + GOLD + "\n```").status())
        .isZero();
  }

  @Test
  void rejectsUnknownOptionInQueryPosition() {
    CommandOutput output = workspace.runCommand(COMPARE + " --colum-order", GOLD);
    assertThat(output.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(output.err()).contains("Unknown option: '--colum-order'");
  }

  @Test
  void computesVerdictWithLeaderboardMetric() {
    workspace.writeFile("rows.sql", "INSERT INTO person VALUES (1, 'a', 50);");
    CommandOutput output =
        workspace.runCommand(
            "compare --schema ~/people.sql --db ~/rows.sql --metrics bird-ex",
            GOLD,
            INCORRECT_PRED);
    assertThat(output.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(output.out()).containsPattern("bird-ex +1.000");
  }

  @Test
  void escapesControlCharactersInQuery() {
    assertThat(workspace.runCommand(COMPARE, "SELECT 'a\u001B[2J'", "SELECT 'b'").out())
        .contains("\\u001B[2J")
        .doesNotContain("\u001B[2J");
  }

  @Test
  void printsPlanInEachFormat() {
    String query = "SELECT t.name FROM (SELECT * FROM person) t";
    assertThat(workspace.runCommand("explain --schema ~/people.sql", query).out())
        .startsWith("SELECT name\nFROM person");
    assertThat(workspace.runCommand("explain --schema ~/people.sql --format relnode", query).out())
        .containsSubsequence("LogicalProject(name=", "  LogicalTableScan(table=[[person]])");
    assertThat(
            workspace
                .runCommand("explain --schema ~/people.sql --format relnode-json", query)
                .out())
        .containsSubsequence("{", "rels", "LogicalTableScan", "LogicalProject");
    assertThat(workspace.runCommand("explain --schema ~/people.sql --format dot", query).out())
        .startsWith("digraph")
        .endsWith("}\n");
    CommandOutput invalid =
        workspace.runCommand("explain --schema ~/people.sql", "SELECT nmae FROM person");
    assertThat(invalid.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(invalid.out()).isEmpty();
    assertThat(invalid.err()).contains("nmae");
  }

  @Test
  void listsMetricsWithRequirements() {
    assertThat(workspace.runCommand("metrics").out())
        .containsPattern("(?m)^relpm +plans")
        .containsPattern("(?m)^bird-ex +database");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          compare a b                                       | --schema FILE
          compare --schema ~/none.sql a b                   | no such file: none.sql
          compare --schema ~/ a b                           | is a directory
          compare --schema ~/people.sql a                   | PRED
          compare --schema ~/people.sql --metrics nope a b  | Unknown metric 'nope'
          compare --schema ~/people.sql --budget -1 a b     | budget
          compare --schema ~/people.sql --dialect x a b     | unknown dialect 'x'
          evaluate                                          | relmatch eval
          eval ~/p.jsonl                                    | --out
          eval --gold ~/g.sql --out ~/run                   | both --gold and --pred
          eval ~/ --out ~/run                               | Specify the pairs file
          eval ~/none.jsonl --out ~/run                     | none.jsonl: no such file
          eval ~/p.jsonl --out ~/run --threads 0            | --threads
          eval ~/p.jsonl --out ~/run --plug_value           | --plug_value is not supported
          eval ~/p.jsonl --out ~/run --db ~/none            | --db: no such file or directory
          eval ~/p.jsonl --out ~/people.sql                 | not a directory
          """)
  void reportsUsageErrorsOnStandardError(String commandLine, String message) {
    CommandOutput output = workspace.runCommand(commandLine);
    assertThat(output.err()).contains(message).doesNotContain("Exception");
    assertThat(output.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(output.out()).isEmpty();
  }

  /** Each command line is rejected before a connection is attempted. */
  @ParameterizedTest
  @CsvSource({
    "compare --dialect mysql --schema jdbc:postgresql://localhost/x?password=hunter2 a b, the URL of --schemas says postgres",
    "compare --schema ~/people.sql --dialect sqlite --engine jdbc:mariadb://me:hunter2@localhost/x a b, the URL of --engine says mariadb",
    "compare --schema postgresql://me:hunter2@localhost/x a b, must start with jdbc:",
    "eval ~/p.jsonl --bd jdbc:postgresql://localhost/x?password=hunter2&ssl=true, Unknown option",
    "eval jdbc:postgresql://me:hunter2@localhost/x --out ~/run, no such file",
    "eval ~/p.jsonl --opiton llm-judge.api-key=hunter2, Unknown option"
  })
  void redactsPasswords(String commandLine, String message) {
    assertThat(workspace.runCommand(commandLine).err()).contains(message).doesNotContain("hunter2");
  }
}
