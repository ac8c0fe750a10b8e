package dev.relmatch.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.io.Resources;
import dev.relmatch.run.Run;
import dev.relmatch.suite.SuitePair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the cases of {@code formats.txt}, whose header describes the syntax. */
class FormatsTest {
  private static final String FAST_OPTIONS = " --metrics exact --budget 0 --out ~/run";

  @TempDir Path directory;

  @TestFactory
  Stream<DynamicTest> createTestCases() throws IOException {
    String text =
        Resources.toString(Resources.getResource(FormatsTest.class, "formats.txt"), UTF_8);
    return Arrays.stream(text.split("(?m)^=== ", -1))
        .skip(1)
        .map(body -> dynamicTest(body.lines().findFirst().orElseThrow(), () -> checkCase(body)));
  }

  private void checkCase(String body) throws IOException {
    var workspace = new Workspace(Files.createTempDirectory(directory, "case"));
    workspace.writeFile("a.sql", Workspace.DDL);
    workspace.writeFile("b.sql", Workspace.DDL);
    String[] sections = body.split("(?m)^--- ", -1);
    String expected = "";
    for (String section : Arrays.asList(sections).subList(1, sections.length)) {
      String name = section.substring(0, section.indexOf('\n'));
      String content = section.substring(name.length() + 1);
      if (name.equals("pairs") || name.equals("errors")) {
        expected = section.strip();
      } else {
        workspace.writeFile(
            name,
            content
                .replace('→', '\t')
                .replace('␍', '\r')
                .replace('¤', '\uFEFF')
                .replace('·', '\u00A0'));
      }
    }
    Workspace.CommandOutput output =
        workspace.runCommand("eval " + sections[0].lines().toList().get(1) + FAST_OPTIONS);
    List<String> lines = expected.lines().skip(1).toList();
    assertThat(lines).isNotEmpty();
    if (expected.startsWith("errors")) {
      assertThat(output.err()).containsSubsequence(lines);
      assertThat(output.status()).isEqualTo(ExitStatus.BAD_INPUT);
      assertThat(workspace.directory().resolve("run")).doesNotExist();
    } else {
      assertThat(output.status()).as(output.err()).isZero();
      List<String> pairs = new ArrayList<>();
      Run.open(workspace.directory().resolve("run"))
          .forEach((pair, _) -> pairs.add(formatPair(pair)));
      assertThat(pairs).isEqualTo(lines);
    }
  }

  private static String formatPair(SuitePair pair) {
    String suffix =
        (pair.label() == null ? "" : " " + pair.label())
            + (pair.question().isEmpty() ? "" : " " + pair.question())
            + (pair.tags().isEmpty() ? "" : " " + pair.tags());
    return "%s %s %s <%s>%s"
        .formatted(pair.id(), pair.dbId(), pair.golds(), pair.pred(), suffix)
        .replace("\n", "\\n")
        .replace('\t', '→');
  }

  @Test
  void readsVisibleWorksheetWithQueryColumns() throws IOException {
    var workspace = new Workspace(directory);
    workspace.writeFile("a.sql", Workspace.DDL);
    Files.write(
        directory.resolve("p.xlsx"),
        Resources.toByteArray(Resources.getResource(FormatsTest.class, "pairs.xlsx")));
    assertThat(workspace.runCommand("eval ~/p.xlsx" + FAST_OPTIONS).err()).isEmpty();
    List<String> pairs = new ArrayList<>();
    Run.open(directory.resolve("run")).forEach((pair, _) -> pairs.add(formatPair(pair)));
    assertThat(pairs)
        .containsExactly("7 a [SELECT\r\\n1] <SELECT '_x0041_'> true", "10 a [SELECT 2] <> false");
  }

  @Test
  void reportsLineNumberOfInvalidUtf8() throws IOException {
    var workspace = new Workspace(directory);
    workspace.writeFile("people.sql", Workspace.DDL);
    String text =
        Workspace.formatPair("1", "SELECT 1", "SELECT 1")
            + Workspace.formatPair("2", "SELECT 'é'", "SELECT 'è'");
    Files.writeString(directory.resolve("p.jsonl"), text, ISO_8859_1);
    assertThat(workspace.runCommand("eval ~/p.jsonl" + FAST_OPTIONS).err())
        .contains("p.jsonl:2: it is not UTF-8");
  }
}
