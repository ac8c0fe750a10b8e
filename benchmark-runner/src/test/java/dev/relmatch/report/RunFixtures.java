package dev.relmatch.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.cli.Main;
import dev.relmatch.suite.JsonTree;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Creates runs and executes commands through the command-line entry point. */
public final class RunFixtures {
  /** The exit status, standard output and standard error of a command. */
  public record ProcessOutput(int status, String out, String err) {}

  public static final Path EXAMPLE_PAIRS = Path.of("../datasets/example/pairs.jsonl");
  public static final String SCHEMA =
      "CREATE TABLE person (id INTEGER PRIMARY KEY, name TEXT NOT NULL, age INTEGER)";
  public static final String GOLD = "SELECT name FROM person WHERE age >= 34";
  public static final String CORRECT_PRED = "SELECT p.name FROM person p WHERE 34 <= p.age";
  public static final String INCORRECT_PRED = "SELECT name FROM person WHERE age > 34";

  private RunFixtures() {}

  public static ObjectNode createPair(String id, String pred) {
    return JsonTree.createObject()
        .put("id", id)
        .put("schema", SCHEMA)
        .put("gold", GOLD)
        .put("pred", pred);
  }

  /**
   * Evaluates {@code pairs} into {@code runDirectory}, with RelPM unless {@code options} contains
   * {@code --metrics}.
   */
  public static Path createRun(Path runDirectory, List<ObjectNode> pairs, Object... options)
      throws IOException {
    Path file = runDirectory.resolveSibling(runDirectory.getFileName() + ".jsonl");
    Files.createDirectories(file.getParent());
    return createRun(
        runDirectory,
        Files.write(file, pairs.stream().map(JsonTree::toCompactString).toList()),
        options);
  }

  public static Path createRun(Path runDirectory, Path pairs, Object... options) {
    List<Object> arguments = new ArrayList<>(List.of("eval", pairs, "--out", runDirectory));
    arguments.addAll(List.of(options));
    if (!arguments.contains("--metrics")) {
      arguments.addAll(List.of("--metrics", "relpm"));
    }
    runExpectingSuccess(arguments.toArray());
    return runDirectory;
  }

  public static ProcessOutput runCommand(Object... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    List<String> stringArguments = Stream.of(arguments).map(String::valueOf).toList();
    int status = Main.run(stringArguments, new PrintWriter(out), new PrintWriter(err));
    return new ProcessOutput(status, out.toString(), err.toString());
  }

  /** The standard output of a command that must succeed. */
  public static String runExpectingSuccess(Object... arguments) {
    ProcessOutput output = runCommand(arguments);
    assertThat(output.status()).as(output.err()).isZero();
    return output.out();
  }

  /** Returns the standard error of a command that must exit with status 2. */
  public static String runExpectingBadInput(Object... arguments) {
    ProcessOutput output = runCommand(arguments);
    assertThat(output.status()).as(output.err()).isEqualTo(2);
    return output.err();
  }
}
