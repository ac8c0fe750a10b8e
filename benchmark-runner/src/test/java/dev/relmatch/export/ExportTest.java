package dev.relmatch.export;

import static dev.relmatch.report.RunFixtures.INCORRECT_PRED;
import static dev.relmatch.report.RunFixtures.createPair;
import static dev.relmatch.report.RunFixtures.runCommand;
import static dev.relmatch.report.RunFixtures.runExpectingBadInput;
import static dev.relmatch.report.RunFixtures.runExpectingSuccess;
import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.Result;
import dev.relmatch.Verdict;
import dev.relmatch.exec.witness.DiffersOn;
import dev.relmatch.report.RunFixtures;
import dev.relmatch.run.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportTest {
  @TempDir private static Path sharedDirectory;
  private static Path exampleRun;

  @TempDir private Path directory;

  @BeforeAll
  static void createExampleRun() {
    exampleRun =
        RunFixtures.createRun(
            sharedDirectory.resolve("example"),
            RunFixtures.EXAMPLE_PAIRS,
            "--metrics",
            "relpm,exec");
  }

  @Test
  void exportsSelfContainedReproducibleFailures() {
    Path file = directory.resolve("failures.jsonl");
    runExpectingSuccess("export", exampleRun, "--failures", file, "--accept", "nulls");
    List<String> expected =
        readResults(exampleRun).stream()
            .filter(r -> r.verdict() != Verdict.EQUIVALENT && r.differsOn() != DiffersOn.NULLS)
            .map(ExportTest::formatResult)
            .toList();
    assertThat(readResults(RunFixtures.createRun(directory.resolve("again"), file)))
        .map(ExportTest::formatResult)
        .isNotEmpty()
        .isEqualTo(expected);
  }

  @Test
  void requiresOverwriteToReplaceExistingFile() throws IOException {
    Path file = Files.writeString(directory.resolve("suite.jsonl"), "mine");
    assertThat(runExpectingBadInput("export", exampleRun, "--failures", file))
        .contains("--overwrite");
    assertThat(file).hasContent("mine");
    runExpectingSuccess("export", exampleRun, "--failures", file, "--overwrite");
    assertThat(file).content().contains("free-shipping");
  }

  @Test
  void detectsExecFalsePositivesWithExportedWitnesses() {
    Path suite = directory.resolve("databases");
    runExpectingSuccess("export", exampleRun, "--witnesses", suite);
    assertThat(suite.resolve("shop/shop.sqlite")).isRegularFile();
    List<Result> before = readResults(exampleRun);
    List<Result> after =
        readResults(
            RunFixtures.createRun(
                directory.resolve("run"),
                RunFixtures.EXAMPLE_PAIRS,
                "--db",
                suite,
                "--metrics",
                "exec"));
    assertThat(before)
        .anyMatch(r -> r.verdict() == Verdict.DIFFERENT && r.scores().get("exec") == 1);
    assertThat(after)
        .filteredOn(r -> r.verdict() == Verdict.DIFFERENT && r.now() == null)
        .isNotEmpty()
        .allSatisfy(r -> assertThat(r.scores().get("exec")).as(r.id()).isZero());
    assertThat(after)
        .filteredOn(r -> r.verdict() == Verdict.EQUIVALENT)
        .hasSameSizeAs(before.stream().filter(r -> r.verdict() == Verdict.EQUIVALENT).toList())
        .allSatisfy(r -> assertThat(r.scores().get("exec")).as(r.id()).isOne());
  }

  @Test
  void exportsIdempotentlyWithoutOverwriting() throws IOException {
    Path existingDatabase =
        Files.createDirectories(directory.resolve("shop")).resolve("shop.sqlite");
    Files.writeString(existingDatabase, "my data");
    runExpectingSuccess("export", exampleRun, "--witnesses", directory);
    List<String> initialFiles = listFiles(directory);
    assertThat(runCommand("export", exampleRun, "--witnesses", directory).err())
        .contains("Added 0 databases");
    assertThat(listFiles(directory)).hasSizeGreaterThan(5).isEqualTo(initialFiles);
    assertThat(existingDatabase).hasContent("my data");
  }

  @Test
  void preventsPathTraversalAndWritesScriptsForOtherDialects() throws IOException {
    Path run =
        RunFixtures.createRun(
            directory.resolve("run"),
            List.of(
                createPair("a", INCORRECT_PRED).put("db_id", "swapped"),
                createPair("b", INCORRECT_PRED).put("db_id", "hr").put("dialect", "postgres")));
    Path pairs = run.resolve("pairs.jsonl");
    Files.writeString(pairs, Files.readString(pairs).replace("swapped", "../up"));
    Path suite = directory.resolve("databases");
    runExpectingSuccess("export", run, "--witnesses", suite);
    assertThat(listFiles(suite))
        .map(name -> name.replaceAll("\\p{XDigit}{16}", "N"))
        .containsExactly(
            "hr/witness-N.sql", "schema-N/schema-N.sqlite", "schema-N/witness-N.sqlite");
    assertThat(directory.resolve("up")).doesNotExist();
  }

  @Test
  void createsEmptyDatabaseForDbIdWithoutWitness() throws IOException {
    Path run =
        RunFixtures.createRun(
            directory.resolve("run"),
            List.of(createPair("a", RunFixtures.CORRECT_PRED).put("db_id", "hr")));
    Path suite = directory.resolve("databases");
    runExpectingSuccess("export", run, "--witnesses", suite);
    Path secondRun = directory.resolve("again");
    RunFixtures.createRun(
        secondRun, run.resolve("pairs.jsonl"), "--db", suite, "--metrics", "exec");
    assertThat(readResults(secondRun).getFirst().scores()).containsEntry("exec", 1.0);
  }

  @Test
  void rejectsAttachInModifiedWitness() throws IOException {
    Path run =
        RunFixtures.createRun(directory.resolve("run"), List.of(createPair("a", INCORRECT_PRED)));
    Path other = directory.resolve("other.db");
    Path results = run.resolve("results.jsonl");
    String attach = "COMMIT; ATTACH '" + other + "' AS o; CREATE TABLE o.t (x); BEGIN; INSERT";
    Files.writeString(results, Files.readString(results).replace("INSERT", attach));
    assertThat(runExpectingBadInput("export", run, "--witnesses", directory.resolve("out")))
        .contains("cannot execute the witness");
    assertThat(other).doesNotExist();
  }

  private static String formatResult(Result result) {
    return result.id() + " " + result.verdict();
  }

  private static List<Result> readResults(Path run) {
    List<Result> results = new ArrayList<>();
    Run.open(run).forEach((_, result) -> results.add(result));
    return results;
  }

  private static List<String> listFiles(Path root) throws IOException {
    try (var paths = Files.walk(root)) {
      return paths
          .filter(Files::isRegularFile)
          .map(f -> root.relativize(f).toString())
          .sorted()
          .toList();
    }
  }
}
