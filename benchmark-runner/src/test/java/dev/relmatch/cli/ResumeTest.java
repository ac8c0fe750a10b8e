package dev.relmatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.cli.Workspace.CommandOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResumeTest {
  private static final String EVAL = "eval ~/p.jsonl --metrics relpm --out ~/run";

  private Workspace workspace;
  private Path resultsFile;

  @BeforeEach
  void writeSuite(@TempDir Path directory) {
    workspace = new Workspace(directory);
    resultsFile = directory.resolve("run/results.jsonl");
    workspace.writeFile("people.sql", Workspace.DDL);
    workspace.writeFile("p.jsonl", generatePairs(0, 24));
  }

  @Test
  void resumesFromAnyTruncationOffsetWithIdenticalOutput() throws IOException {
    workspace.runCommand(EVAL + " --threads 1");
    byte[] expectedBytes = Files.readAllBytes(resultsFile);
    String summary = workspace.readFile("run/summary.json");
    int firstLineLength = workspace.readFile("run/results.jsonl").indexOf('\n');
    List<Integer> truncationOffsets =
        new ArrayList<>(
            List.of(0, 9, expectedBytes.length - 1, expectedBytes.length, firstLineLength));
    new SplittableRandom(1).ints(10, 0, expectedBytes.length).forEach(truncationOffsets::add);
    for (int offset : truncationOffsets) {
      // After a power failure, a file may also end in zero bytes.
      Files.write(
          resultsFile,
          Arrays.copyOf(Arrays.copyOf(expectedBytes, offset), offset + offset % 2 * 50));
      Files.delete(workspace.directory().resolve("run/summary.json"));
      assertThat(workspace.runCommand(EVAL + " --threads 3").status()).isZero();
      assertThat(resultsFile).as("truncated at %s", offset).hasBinaryContent(expectedBytes);
      assertThat(workspace.readFile("run/summary.json")).isEqualTo(summary);
    }
  }

  @Test
  void preservesExistingResultsOnResume() throws IOException {
    workspace.runCommand(EVAL);
    String first =
        Files.readAllLines(resultsFile).getFirst().replace("\"reason\":\"", "\"reason\":\"KEPT ");
    workspace.writeFile("run/results.jsonl", first + "\n");
    Files.delete(workspace.directory().resolve("run/summary.json"));
    assertThat(workspace.runCommand(EVAL + " --overwrite").err())
        .contains("Resuming after 1 of 24 pairs");
    assertThat(workspace.readResults("run").getFirst().reason()).startsWith("KEPT");
  }

  @Test
  void releasesDirectoryLockWhenProcessIsKilled() throws Exception {
    // The non-terminating query keeps the process running until its time limit, well after the
    // first results.
    String nonTerminatingQuery =
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n";
    workspace.writeFile("people.rows.sql", "INSERT INTO person VALUES (1, 'a', 3);");
    workspace.writeFile(
        "p.jsonl",
        generatePairs(0, 10)
            + Workspace.formatPair("slow", "SELECT 1", nonTerminatingQuery)
            + generatePairs(10, 20));
    String eval = "eval ~/p.jsonl --metrics exec --budget 0.1 --time-limit 2 --out ~/";
    Process process = workspace.startProcess(eval + "run");
    try {
      while (!Files.exists(resultsFile) || Files.size(resultsFile) == 0) {
        assertThat(process.waitFor(10, TimeUnit.MILLISECONDS)).isFalse();
      }
      assertThat(workspace.runCommand(eval + "run --overwrite").err())
          .contains("Another relmatch process is writing");
    } finally {
      process.destroyForcibly().waitFor();
    }
    assertThat(workspace.runCommand(eval + "run").err()).contains("Resuming after");
    workspace.runCommand(eval + "whole");
    assertThat(resultsFile)
        .hasSameBinaryContentAs(workspace.directory().resolve("whole/results.jsonl"));
  }

  @Test
  void requiresOverwriteToReplaceDifferentRun() {
    workspace.runCommand(EVAL);
    String before = workspace.readFile("run/results.jsonl");
    assertRejected(EVAL + " --budget 2", "other settings (budget: 1.0)");
    workspace.writeFile("people.sql", Workspace.DDL.replace(" NOT NULL", ""));
    assertRejected(EVAL, "other schemas");
    workspace.writeFile("p.jsonl", generatePairs(0, 3));
    assertRejected(EVAL, "other pairs");
    workspace.writeFile("p.jsonl", "{");
    assertRejected(EVAL + " --overwrite", "not valid JSON");
    assertThat(workspace.readFile("run/results.jsonl")).isEqualTo(before);
    workspace.writeFile("p.jsonl", generatePairs(0, 3));
    assertThat(workspace.runCommand(EVAL + " --overwrite").status()).isZero();
    assertThat(workspace.readResults("run")).hasSize(3);
  }

  @Test
  void preservesFilesOfNonRunDirectory() {
    workspace.writeFile("run/pairs.jsonl", "mine");
    assertRejected(EVAL + " --overwrite", "is not a run");
    workspace.writeFile("run/run.json", "{\"of\": \"another tool\"}");
    assertRejected(EVAL + " --overwrite", "does not describe a run");
    assertThat(workspace.readFile("run/pairs.jsonl")).isEqualTo("mine");
  }

  private void assertRejected(String commandLine, String message) {
    CommandOutput output = workspace.runCommand(commandLine);
    assertThat(output.err()).contains(message);
    assertThat(output.status()).isEqualTo(ExitStatus.BAD_INPUT);
  }

  private static String generatePairs(int from, int to) {
    var lines = new StringBuilder();
    for (int i = from; i < to; i++) {
      String gold = "SELECT id FROM person WHERE name = '名前' AND age >= " + i;
      lines.append(
          Workspace.formatPair("問" + i, gold, i % 3 == 0 ? gold : gold.replace(">=", ">")));
    }
    return lines.toString();
  }
}
