package dev.relmatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.cli.Workspace.CommandOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseRedactionTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ('s3cr3t');    | results.jsonl
          ('s3cr3t', 1); | INSERT statement 1
          ('s3cr3t);     | line 2
          """)
  void omitsRowsOfDatabaseScriptFromEveryOutput(String values, String expectedText)
      throws IOException {
    Workspace workspace = new Workspace(directory);
    workspace.writeFile("dump.sql", "CREATE TABLE p (email TEXT);\nINSERT INTO p VALUES " + values);
    workspace.writeFile(
        "pairs.jsonl",
        """
        {"gold": "SELECT email FROM p", "pred": "SELECT json_extract('{}', email) FROM p"}
        """);
    Path runDirectory = Files.createDirectory(directory.resolve("run"));

    CommandOutput output =
        workspace.runCommand(
            "eval ~/pairs.jsonl --db ~/dump.sql --metrics exec,bird-ex,spider-exec --out ~/run");

    assertThat(output.out() + output.err()).contains(expectedText).doesNotContain("s3cr3t");
    try (Stream<Path> files = Files.walk(runDirectory)) {
      assertThat(files.filter(Files::isRegularFile))
          .allSatisfy(file -> assertThat(file).content().doesNotContain("s3cr3t"));
    }
  }
}
