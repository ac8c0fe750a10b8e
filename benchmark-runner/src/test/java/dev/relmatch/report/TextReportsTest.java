package dev.relmatch.report;

import static dev.relmatch.report.RunFixtures.CORRECT_PRED;
import static dev.relmatch.report.RunFixtures.INCORRECT_PRED;
import static dev.relmatch.report.RunFixtures.createPair;
import static dev.relmatch.report.RunFixtures.runExpectingBadInput;
import static dev.relmatch.report.RunFixtures.runExpectingSuccess;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xml.sax.InputSource;
import tools.jackson.databind.node.ObjectNode;

class TextReportsTest {
  /** Each contains the word "marker", by which a test locates user text. */
  private static final List<String> SPECIAL_STRINGS =
      List.of(
          "=SUM(marker)",
          " \t@marker #12 :tada:",
          "-1+marker",
          "`` ` ![marker](x.png) | \\| marker `",
          "a\n```\n````\n# marker\r</details><img src=marker>",
          "]]> & <marker \u0000\u001B[31m \uFFFF",
          "\"marker\", 名前 😀");

  @TempDir private static Path directory;
  private static Path basicRun;
  private static Path specialCharacterRun;

  @BeforeAll
  static void createRuns() throws IOException {
    basicRun =
        RunFixtures.createRun(
            directory.resolve("plain"),
            List.of(
                createPair("right", CORRECT_PRED).put("team", "hr"),
                createPair("nulls", "SELECT COUNT(age) FROM person")
                    .put("gold", "SELECT COUNT(*) FROM person"),
                createPair("wrong", INCORRECT_PRED).put("question", "Who is 34 or older?"),
                createPair("bad-gold", CORRECT_PRED).put("gold", "SELECT height FROM person")));
    List<ObjectNode> pairs = new ArrayList<>();
    for (String text : SPECIAL_STRINGS) {
      pairs.add(
          createPair(text, "SELECT name FROM person WHERE name = '" + text + "'")
              .put("question", text)
              .put("difficulty", text)
              .put("x" + text, "1"));
    }
    specialCharacterRun = RunFixtures.createRun(directory.resolve("awkward"), pairs);
  }

  @Test
  void ordersMarkdownByAccuracyThenSeverity() {
    assertThat(runExpectingSuccess("report", basicRun, "--format", "markdown"))
        .containsSubsequence(
            "**Accuracy 25.0%** on 4 pairs in sqlite",
            "| Different only on edge data | 1 | 25.0% |",
            "<summary>3 failures</summary>",
            "`wrong`: different",
            "Who is 34 or older?",
            "INSERT INTO",
            "`nulls`: different (nulls)");
  }

  @Test
  void quotesUserTextAsMarkdownCode() {
    List<Extension> tables = List.of(TablesExtension.create());
    String markdown = runExpectingSuccess("report", specialCharacterRun, "--format", "markdown");
    String html =
        HtmlRenderer.builder()
            .extensions(tables)
            .build()
            .render(Parser.builder().extensions(tables).build().parse(markdown));
    assertThat(html)
        .contains("<code>`` ` ![marker](x.png) | \\" + "u005C| marker `</code></td>", "名前 😀");
    assertThat(html.replaceAll("(?s)<code.*?</code>", "")).doesNotContain("marker", "<img");
    assertThat(markdown).doesNotContain("\u0000", "\u001B");
  }

  @Test
  void limitsMarkdownToCommentSize() throws IOException {
    String padding = " /* " + "\u0001`".repeat(3000) + " */";
    List<ObjectNode> pairs =
        IntStream.range(0, 40)
            .mapToObj(i ->
                createPair(i + "\u0001".repeat(300) + "x", INCORRECT_PRED + padding)
                    .put("gold", RunFixtures.GOLD + padding)
                    .put("question", padding))
            .toList();
    String markdown =
        runExpectingSuccess(
            "report", RunFixtures.createRun(directory.resolve("long"), pairs), "--format=markdown");
    assertThat(markdown)
        .hasSizeLessThan(65_536)
        .contains(" of 40 failures")
        .endsWith("</details>\n\n" + Markdown.SIGNATURE_LINE);
  }

  @Test
  void writesOneCsvRowPerPair() throws IOException {
    List<CSVRecord> rows = readCsvReport(basicRun);
    assertThat(rows)
        .map(row -> row.get("id") + " " + row.get("verdict") + " " + row.get("differs_on"))
        .containsExactly(
            "right equivalent ",
            "nulls different nulls",
            "wrong different ordinary",
            "bad-gold invalid_gold ");
    assertThat(rows).map(row -> row.get("tag:team")).containsExactly("hr", "", "", "");
    assertThat(rows.get(0).get("relpm")).isEqualTo("1.0");
    assertThat(rows.get(2).get("pred")).isEqualTo(INCORRECT_PRED);
  }

  @Test
  void escapesCsvFormulasAndControlCharacters() throws IOException {
    assertThat(readCsvReport(specialCharacterRun))
        .map(row -> row.get("question"))
        .containsExactly(
            "'" + SPECIAL_STRINGS.get(0),
            "'" + SPECIAL_STRINGS.get(1),
            "'" + SPECIAL_STRINGS.get(2),
            SPECIAL_STRINGS.get(3),
            SPECIAL_STRINGS.get(4),
            "]]> & <marker \\u0000\\u001B[31m \\uFFFF",
            SPECIAL_STRINGS.get(6));
  }

  @Test
  void reportsInvalidGoldsAsJunitErrors() throws Exception {
    String xml = runExpectingSuccess("report", basicRun, "--format", "junit");
    assertThat(
            evaluateXPath(
                xml, "concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)"))
        .isEqualTo("421");
    assertThat(evaluateXPath(xml, "concat(count(//testcase), count(//failure), count(//error))"))
        .isEqualTo("421");
    assertThat(evaluateXPath(xml, "//testcase[@name='wrong']/failure"))
        .contains(INCORRECT_PRED, "INSERT INTO");
    String lenientXml =
        runExpectingSuccess("report", basicRun, "--format", "junit", "--accept", "nulls");
    assertThat(evaluateXPath(lenientXml, "concat(//testsuite/@failures, count(//failure))"))
        .isEqualTo("11");
  }

  @Test
  void writesWellFormedJunitXml() throws Exception {
    String xml = runExpectingSuccess("report", specialCharacterRun, "--format", "junit");
    assertThat(evaluateXPath(xml, "//testcase[6]/@name"))
        .isEqualTo("]]> & <marker \\u0000\\u001B[31m \\uFFFF");
    assertThat(evaluateXPath(xml, "//testcase[7]/@name")).isEqualTo(SPECIAL_STRINGS.get(6));
  }

  @Test
  void infersFormatFromFileExtension() {
    Path file = directory.resolve("new/folder/Tests.XML");
    runExpectingSuccess("report", basicRun, "--out", file);
    assertThat(file).content().startsWith("<?xml");
    assertThat(runExpectingBadInput("report", basicRun, "--out", directory.resolve("x.pdf")))
        .contains("--format");
    assertThat(runExpectingSuccess("report", basicRun, "--format", "md", "--out", "-"))
        .startsWith("## relmatch");
  }

  @Test
  void rejectsRunFileAsOutput() throws IOException {
    Path results = basicRun.resolve("results.jsonl");
    String before = Files.readString(results);
    assertThat(runExpectingBadInput("report", basicRun, "--format", "csv", "--out", results))
        .contains("part of the run");
    assertThat(results).hasContent(before);
  }

  @Test
  void preservesExistingReportWhenRunIsCorrupt() throws IOException {
    Path run =
        RunFixtures.createRun(directory.resolve("damaged"), List.of(createPair("a", CORRECT_PRED)));
    Path file = Files.writeString(directory.resolve("old.html"), "old");
    Files.writeString(run.resolve("results.jsonl"), "{");
    assertThat(runExpectingBadInput("report", run, "--out", file, "--overwrite"))
        .contains("results.jsonl:1");
    assertThat(file).hasContent("old");
    assertThat(directory).isDirectoryNotContaining("glob:**.part");
  }

  private static List<CSVRecord> readCsvReport(Path run) throws IOException {
    String text = runExpectingSuccess("report", run, "--format", "csv");
    assertThat(text).startsWith("\uFEFF");
    try (var parser =
        CSVFormat.RFC4180.builder().setHeader().get().parse(new StringReader(text.substring(1)))) {
      return parser.getRecords();
    }
  }

  private static String evaluateXPath(String xml, String path) throws Exception {
    var builder = DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder();
    return XPathFactory.newDefaultInstance()
        .newXPath()
        .evaluate(path, builder.parse(new InputSource(new StringReader(xml))));
  }
}
