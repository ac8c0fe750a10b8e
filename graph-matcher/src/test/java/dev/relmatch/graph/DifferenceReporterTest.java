package dev.relmatch.graph;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.relmatch.sql.syntax.TextRange;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class DifferenceReporterTest {
  private static List<String> formatDifferences(String gold, String pred, boolean columnOrder) {
    return GraphFixtures.findDifferences(gold, pred, columnOrder).stream()
        .map(difference -> difference.category().getLabel() + " | " + difference.formatText())
        .toList();
  }

  /**
   * Each case has one line each for the title, the gold, the prediction and every expected
   * difference.
   */
  @TestFactory
  Stream<DynamicTest> reportsFixtureDifferences() throws IOException {
    String cases =
        Resources.toString(
            Resources.getResource(getClass(), "differences.txt"), StandardCharsets.UTF_8);
    return Arrays.stream(cases.split("\n\n", -1))
        .map(text -> text.lines().toList())
        .map(lines ->
            DynamicTest.dynamicTest(
                lines.get(0),
                () ->
                    assertThat(formatDifferences(lines.get(1), lines.get(2), false))
                        .isEqualTo(lines.subList(3, lines.size()))));
  }

  @Test
  void locatesDifferenceInBothTexts() {
    String gold =
        """
        WITH totals AS (
          SELECT owner_id,
                 SUM(weight) AS total
          FROM pet GROUP BY owner_id)
        SELECT name FROM person JOIN totals ON owner_id = id WHERE total > 2
        """;
    String pred = "-- a comment\r\n" + gold.replace("SUM(weight)", "MAX(\nweight)");

    assertThat(GraphFixtures.findDifferences(gold, pred, false))
        .containsExactly(
            new Difference(
                Category.AGGREGATE,
                "SELECT in `totals`, line 4",
                "SUM(weight)",
                "MAX( weight)",
                new TextRange(3, 10, 3, 20),
                new TextRange(4, 10, 5, 7)));
  }

  @Test
  void reportsChangedConnectiveOnce() {
    String conjunction = "SELECT name FROM person WHERE age > 3 AND id < 9 AND name = 'x'";
    String disjunction = conjunction.replaceFirst("AND", "OR");

    assertThat(formatDifferences(conjunction, disjunction, false))
        .singleElement()
        .asString()
        .endsWith("the prediction has age > 3 OR id < 9 AND name = 'x'");
  }

  @Test
  void reportsColumnOrderWhenEnabled() {
    assertThat(
            formatDifferences("SELECT name, age FROM person", "SELECT age, name FROM person", true))
        .containsExactly("column | SELECT: gold has name, age, the prediction has age, name");
  }

  @Test
  void truncatesLongTextsAroundFirstDifference() {
    String query = "SELECT id FROM pet WHERE name = '" + "long ".repeat(100);

    assertThat(formatDifferences(query + "cat'", query + "dog'", false))
        .singleElement()
        .asString()
        .contains("long cat'", "long dog'")
        .hasSizeLessThan(200);
  }
}
