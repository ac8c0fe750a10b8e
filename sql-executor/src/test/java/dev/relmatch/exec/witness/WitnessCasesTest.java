package dev.relmatch.exec.witness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.relmatch.exec.PlannedSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs the pairs of {@code cases.txt} and {@code traps.jsonl}. A case is a line "outcome: title",
 * the gold and the prediction; it uses the last paragraph that starts with "schema" and a dialect.
 */
class WitnessCasesTest {
  @TestFactory
  List<DynamicTest> matchesExpectedOutcomeOfEachCase() throws IOException {
    String text =
        Resources.toString(Resources.getResource(WitnessCasesTest.class, "cases.txt"), UTF_8);
    List<DynamicTest> tests = new ArrayList<>();
    List<String> schema = List.of();
    for (String paragraph : Splitter.on("\n\n").trimResults().split(text)) {
      List<String> lines = paragraph.lines().toList();
      if (lines.get(0).startsWith("schema ")) {
        schema = lines;
        continue;
      }
      String dialect = schema.getFirst().substring("schema ".length());
      String ddl = String.join("\n", schema.subList(1, schema.size()));
      String expectedOutcome = lines.get(0).substring(0, lines.get(0).indexOf(':'));
      tests.add(
          dynamicTest(
              lines.get(0),
              () -> checkCase(ddl, dialect, expectedOutcome, lines.get(1), lines.get(2))));
    }
    return tests;
  }

  private static void checkCase(
      String ddl, String dialect, String expectedOutcome, String gold, String pred)
      throws SQLException {
    try (WitnessSearchFixture fixture = new WitnessSearchFixture(ddl, dialect)) {
      // A higher budget makes finding the rarest witnesses independent of the seed.
      double budget = expectedOutcome.equals("none") ? 1 : 3;
      WitnessSearchResult result =
          fixture.search.search(
              fixture.planQuery(gold),
              fixture.planQuery(pred),
              false,
              budget,
              WitnessSearchFixture.TIMEOUT);
      Witness witness = result.witness();
      assertThat(witness == null ? "none" : Ascii.toLowerCase(witness.differsOn().name()))
          .as("%s", result)
          .isEqualTo(expectedOutcome);
      if (witness == null) {
        assertThat(result.message()).startsWith("no difference was found");
      } else if (dialect.equals("sqlite")) {
        WitnessReplay.verifyWitness(ddl, gold, pred, witness);
      }
    }
  }

  @TestFactory
  List<DynamicTest> matchesExpectedOutcomeOfEachAdversarialPair() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    JsonMapper mapper = new JsonMapper();
    for (String line : Files.readAllLines(Path.of("../datasets/traps.jsonl"))) {
      JsonNode pair = mapper.readTree(line);
      tests.add(dynamicTest(pair.get("id").asString(), () -> checkAdversarialPair(pair)));
    }
    return tests;
  }

  private static void checkAdversarialPair(JsonNode pair) throws SQLException {
    String ddl = pair.get("schema").asString();
    String gold = pair.get("gold").asString();
    String pred = pair.get("pred").asString();
    try (WitnessSearchFixture fixture = new WitnessSearchFixture(ddl)) {
      switch (pair.get("expect").asString()) {
        case "different" -> {
          Witness witness = fixture.findWitness(gold, pred).witness();
          assertThat(witness).isNotNull();
          WitnessReplay.verifyWitness(ddl, gold, pred, witness);
        }
        case "equivalent" -> {
          assertThat(fixture.findWitness(gold, pred).witness()).isNull();
          assertThat(fixture.findWitnessWithoutPlans(gold, pred).witness()).isNull();
        }
        default -> assertThat(fixture.search.validateQuery(new PlannedSql(pred, null))).isPresent();
      }
    }
  }
}
