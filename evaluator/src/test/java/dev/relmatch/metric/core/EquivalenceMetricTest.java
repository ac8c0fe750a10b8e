package dev.relmatch.metric.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.Settings;
import dev.relmatch.Verdict;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.schema.Schema;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EquivalenceMetricTest {
  private static final Schema SCHEMA =
      SchemaReader.read(
          "CREATE TABLE person (id INTEGER PRIMARY KEY, name TEXT, age INTEGER, city TEXT)");
  private static final String GOLD =
      "SELECT city, count(*) FROM person WHERE age >= 30 GROUP BY city";
  private static final String EDGE_CASE_PRED = GOLD.replace("(*)", "(name)");
  private static final String SIMILAR_PRED = GOLD.replace(">=", ">");
  private static final String DISSIMILAR_PRED = "SELECT name FROM person";
  private static final Settings NO_SEARCH = Settings.DEFAULT.withBudget(0);

  @Test
  void selectsRangeByVerdictAndInterpolatesBySimilarity() {
    List<Double> scores =
        Stream.of(
                "SELECT nothing FROM person",
                DISSIMILAR_PRED,
                SIMILAR_PRED,
                EDGE_CASE_PRED,
                GOLD.replace("(*)", "(id)"))
            .map(pred -> getScore(evaluatePair(Settings.DEFAULT, GOLD, pred)))
            .toList();
    assertThat(scores).isSorted().doesNotHaveDuplicates().startsWith(0.0).endsWith(1.0);
    assertThat(scores.subList(1, 3)).allSatisfy(score -> assertThat(score).isBetween(0.01, 0.39));
    assertThat(scores.get(3)).isBetween(0.4, 0.69);
  }

  @Test
  void ordersUnknownPairsWithoutEvidenceBySimilarity() {
    List<Result> results =
        Stream.of("SELECT name, age FROM person", EDGE_CASE_PRED)
            .map(pred -> evaluatePair(NO_SEARCH, GOLD, pred))
            .toList();
    assertThat(results).allSatisfy(EquivalenceMetricTest::assertUndecided);
    assertThat(results).isSortedAccordingTo(Comparator.comparing(EquivalenceMetricTest::getScore));
  }

  @Test
  void usesTextSimilarityWithoutPlans() {
    String unplanned =
        "SELECT name FROM pragma_table_info('person') WHERE "
            + "(".repeat(250)
            + "1"
            + ")".repeat(250);
    Result similar = evaluatePair(NO_SEARCH, unplanned, unplanned + " AND 1");
    Result dissimilar = evaluatePair(NO_SEARCH, unplanned, DISSIMILAR_PRED);
    assertThat(similar.scores().get("relpm")).isNull();
    assertUndecided(similar);
    assertUndecided(dissimilar);
    assertThat(getScore(similar)).isGreaterThan(getScore(dissimilar));
  }

  @Test
  void omitsProbabilityForDecidedPair() {
    assertThat(evaluatePair(Settings.DEFAULT, GOLD, SIMILAR_PRED).probability()).isNull();
  }

  @Test
  void returnsNullScoreForInvalidGold() {
    assertThat(getScore(evaluatePair(Settings.DEFAULT, "SELECT nothing FROM person", GOLD)))
        .isNull();
  }

  private static void assertUndecided(Result result) {
    assertThat(result.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(result.probability()).isNull();
    assertThat(getScore(result)).isBetween(0.0, 0.05);
  }

  private static Result evaluatePair(Settings settings, String gold, String pred) {
    try (Evaluator evaluator = Evaluator.create(settings)) {
      return evaluator.evaluate(Pair.of(SCHEMA, gold, pred));
    }
  }

  private static Double getScore(Result result) {
    return result.scores().get("equivalence");
  }
}
