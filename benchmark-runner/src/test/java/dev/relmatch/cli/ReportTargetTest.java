package dev.relmatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.report.Markdown;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTargetTest {
  private static Workspace workspace;

  @BeforeAll
  static void createRuns(@TempDir Path directory) {
    workspace = new Workspace(directory);
    workspace.writeFile("people.sql", Workspace.DDL);
    workspace.writeFile(
        "p.jsonl",
        Workspace.formatPair("q", "SELECT count(*) FROM person", "SELECT count(name) FROM person"));
    workspace.runCommand("eval ~/p.jsonl --metrics exact --out ~/a");
    workspace.runCommand("eval ~/p.jsonl --metrics exact --out ~/b");
  }

  @ParameterizedTest
  @CsvSource({
    "report ~/a, report.html", "report ~/a, report.md", "report ~/a, report.csv",
    "report ~/a, report.xml", "diff ~/a ~/b, diff.html", "diff ~/a ~/b, diff.md",
    "diff ~/a ~/b, diff.json"
  })
  void replacesOnlyEarlierReportsWithoutOverwrite(String command, String fileName) {
    String commandLine = command + " --out ~/" + fileName;
    workspace.writeFile(fileName, "## Notes on relmatch\n");
    assertThat(workspace.runCommand(commandLine).err()).contains("add --overwrite");
    assertThat(workspace.readFile(fileName)).isEqualTo("## Notes on relmatch\n");
    assertThat(workspace.runCommand(commandLine + " --overwrite").status()).isZero();
    assertThat(workspace.runCommand(commandLine).status()).isZero();
  }

  @Test
  void appliesAcceptToHtmlAndCsv() {
    workspace.runCommand("report ~/a --accept nulls");
    assertThat(workspace.readFile("a/report.html"))
        .contains("different only on nulls\",\"accepted\":1", "\"accepted\":true");
    assertThat(workspace.runCommand("report ~/a --accept nulls --format csv").out())
        .contains(",\"accepted\"\n")
        .endsWith(",1\n");
  }

  @Test
  void writesNoBackslashBeforeEscapedPipeInMarkdownTable() {
    var markdown = new Markdown();
    markdown.addTable(List.of("tag"), List.of(List.of(markdown.quote("a\\|b|c"))));
    assertThat(markdown.getText()).contains("| `a\\" + "u005C\\|b\\|c` |");
  }
}
