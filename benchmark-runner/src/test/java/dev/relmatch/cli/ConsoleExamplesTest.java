package dev.relmatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the console examples of the docs against the actual output. */
class ConsoleExamplesTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("```console\n\\$ \\./relmatch (\\w+) (.*?[^\\\\])\n(.*?)```", Pattern.DOTALL);
  private static final Pattern ARGUMENT = Pattern.compile("\"([^\"]*)\"|[^\\s\\\\]+");

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/commands.md"})
  void matchesDocumentedOutput(String page, @TempDir Path directory) throws IOException {
    List<MatchResult> examples =
        EXAMPLE.matcher(Files.readString(Path.of("..", page))).results().toList();
    assertThat(examples).isNotEmpty();
    for (MatchResult example : examples) {
      String[] args = splitArguments(example.group(2).replace("datasets/", "../datasets/"));
      assertThat(new Workspace(directory).runCommand(example.group(1), args).out())
          .isEqualTo(example.group(3));
    }
  }

  static String[] splitArguments(String commandLine) {
    return ARGUMENT
        .matcher(commandLine)
        .results()
        .map(argument -> argument.group(1) == null ? argument.group() : argument.group(1))
        .toArray(String[]::new);
  }
}
