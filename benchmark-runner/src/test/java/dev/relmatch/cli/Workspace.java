package dev.relmatch.cli;

import dev.relmatch.Result;
import dev.relmatch.run.Run;
import dev.relmatch.suite.JsonTree;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A directory in which a test writes files and runs commands. In arguments, "~/" expands to it. */
record Workspace(Path directory) {
  static final String DDL =
      "CREATE TABLE person (id INTEGER PRIMARY KEY, name TEXT, age INTEGER NOT NULL);";

  record CommandOutput(int status, String out, String err) {}

  Path writeFile(String name, String text) {
    try {
      Path file = directory.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String readFile(String name) {
    try {
      return Files.readString(directory.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A line of a pairs file on the schema {@code people}. */
  static String formatPair(String id, String gold, String pred) {
    return JsonTree.toCompactString(
            JsonTree.createObject()
                .put("id", id)
                .put("db_id", "people")
                .put("gold", gold)
                .put("pred", pred))
        + "\n";
  }

  /**
   * Runs {@code commandLine}, split at spaces, followed by {@code extraArgs}, which may contain
   * spaces.
   */
  CommandOutput runCommand(String commandLine, String... extraArgs) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Main.run(
            buildArguments(commandLine, extraArgs), new PrintWriter(out), new PrintWriter(err));
    return new CommandOutput(status, normalizeOutput(out), normalizeOutput(err));
  }

  /** As {@link #runCommand}, in a JVM of its own. */
  Process startProcess(String commandLine, String... extraArgs) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(java, "-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(buildArguments(commandLine, extraArgs));
    return new ProcessBuilder(command)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private List<String> buildArguments(String commandLine, String... extraArgs) {
    List<String> args = new ArrayList<>(Arrays.asList(commandLine.split(" ", -1)));
    args.addAll(Arrays.asList(extraArgs));
    args.replaceAll(arg -> arg.replace("~/", directory + "/"));
    return args;
  }

  List<Result> readResults(String runName) {
    List<Result> results = new ArrayList<>();
    Run.open(directory.resolve(runName)).forEach((_, result) -> results.add(result));
    return results;
  }

  private String normalizeOutput(StringWriter text) {
    return text.toString()
        .replace(directory + directory.getFileSystem().getSeparator(), "")
        .replace("\r\n", "\n");
  }
}
