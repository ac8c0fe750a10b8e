package dev.relmatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.cli.Workspace.CommandOutput;
import dev.relmatch.graph.gmn.GmnModel;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrainCommandTest {
  private static final String GOLD = "SELECT name FROM person WHERE age >= 30";
  private static final String OFF_BY_ONE_PRED = "SELECT name FROM person WHERE age > 30";

  private Workspace workspace;

  @BeforeEach
  void writeInput(@TempDir Path directory) {
    workspace = new Workspace(directory);
    workspace.writeFile("people.sql", Workspace.DDL);
    workspace.writeFile("pairs.jsonl", Workspace.formatPair("a", GOLD, OFF_BY_ONE_PRED));
  }

  @Test
  void fineTunesOnUserLabels() {
    StringBuilder lenientPairs = new StringBuilder();
    for (int age = 0; age < 40; age++) {
      String gold = "SELECT name FROM person WHERE age >= " + age;
      lenientPairs.append(formatLabelledPair("right" + age, gold, gold.replace(">=", ">"), 1));
      lenientPairs.append(formatLabelledPair("wrong" + age, gold, gold.replace("name", "id"), 0));
    }
    workspace.writeFile("lenient.jsonl", lenientPairs.toString());

    CommandOutput output =
        workspace.runCommand("train ~/lenient.jsonl --epochs 30 --out ~/new/lenient.gmn");

    assertThat(output.status()).as(output.err()).isZero();
    assertThat(output.out()).contains("Too few schemas to hold any out", "Wrote new/lenient.gmn");
    workspace.runCommand("eval ~/pairs.jsonl --out ~/before");
    workspace.runCommand("eval ~/pairs.jsonl --out ~/after --model ~/new/lenient.gmn");
    assertThat(workspace.readResults("before").getFirst().scores().get("gmn")).isLessThan(0.3);
    assertThat(workspace.readResults("after").getFirst().scores().get("gmn")).isGreaterThan(0.7);
    assertThat(workspace.readResults("after").getFirst().verdict())
        .isEqualTo(workspace.readResults("before").getFirst().verdict());
  }

  @Test
  void producesIdenticalWeightsForSameSeed() {
    writeSevenSchemas();
    String train =
        "train ~/many.jsonl --queries ~/many.jsonl --from-scratch --variants 2 --epochs 1 ";

    CommandOutput first = workspace.runCommand(train + "--threads 1 --out ~/a.gmn");
    CommandOutput resumed =
        workspace.runCommand(train + "--threads 1 --out ~/b.gmn --work ~/a.gmn.work");
    workspace.runCommand(train + "--threads 3 --out ~/c.gmn");
    workspace.runCommand(train + "--seed 2 --out ~/d.gmn");

    assertThat(first.out())
        .containsPattern("training +5 ")
        .containsPattern("test +1 ")
        .contains("On the test schemas");
    assertThat(first.err())
        .contains("pre-training: step", "fine-tuning: step")
        .doesNotContain("resuming");
    assertThat(resumed.err()).contains("pre-training: resuming", "fine-tuning: resuming");
    assertThat(readModelVersion("a.gmn"))
        .isEqualTo(readModelVersion("b.gmn"))
        .isEqualTo(readModelVersion("c.gmn"))
        .isNotEqualTo(readModelVersion("d.gmn"));
  }

  @Test
  void reportsAblationForEachComponent() {
    writeSevenSchemas();
    assertThat(
            workspace
                .runCommand(
                    "train ~/many.jsonl --from-scratch --epochs 1 --ablations --out ~/a.gmn")
                .out())
        .containsPattern("no positions +no edges +no attention +no pre-training");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          train ~/pairs.jsonl --out ~/pairs.jsonl # pairs.jsonl exists and is not a model
          train ~/pairs.jsonl --out ~/m.gmn --model ~/people.sql # people.sql is not a relmatch model
          eval ~/pairs.jsonl --out ~/run --model ~/people.sql # people.sql is not a relmatch model
          train ~/pairs.jsonl --out ~/m.gmn --epochs 0 # must be 1 or more
          train ~/pairs.jsonl --out ~/m.gmn --ablations # --ablations needs --from-scratch
          train ~/useless.jsonl --out ~/m.gmn # No usable training examples
          """)
  void rejectsBadInputWithoutModifyingFiles(String commandLine, String message) {
    workspace.writeFile(
        "useless.jsonl",
        Workspace.formatPair("same", GOLD, GOLD)
            + Workspace.formatPair("invalid", GOLD, "SELECT x"));
    CommandOutput output = workspace.runCommand(commandLine);
    assertThat(output.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(output.err()).contains(message);
    assertThat(workspace.readFile("pairs.jsonl")).contains(OFF_BY_ONE_PRED);
    assertThat(workspace.directory().resolve("m.gmn")).doesNotExist();
  }

  private void writeSevenSchemas() {
    StringBuilder pairs = new StringBuilder();
    for (int schema = 0; schema < 7; schema++) {
      workspace.writeFile(
          "db" + schema + ".sql", Workspace.DDL + "CREATE TABLE extra" + schema + " (x TEXT);");
      for (String pred : List.of(OFF_BY_ONE_PRED, "SELECT name FROM person WHERE NOT age < 30")) {
        pairs.append(
            Workspace.formatPair(schema + pred, GOLD, pred).replace("people", "db" + schema));
      }
    }
    workspace.writeFile("many.jsonl", pairs.toString());
  }

  private String readModelVersion(String file) {
    return GmnModel.read(workspace.directory().resolve(file)).getVersion();
  }

  private static String formatLabelledPair(String id, String gold, String pred, int label) {
    return Workspace.formatPair(id, gold, pred).replace("}", ", \"label\": " + label + "}");
  }
}
