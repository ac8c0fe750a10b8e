package dev.relmatch;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.relmatch.json.Json;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.suite.AcceptancePolicy;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class RelaxationTest {
  private static final String DDL =
      "CREATE TABLE sale (id INT PRIMARY KEY, city VARCHAR(20) NOT NULL, shop VARCHAR(20) NOT NULL,"
          + " qty INT NOT NULL, price REAL NOT NULL, fee REAL, dt DATE NOT NULL)";

  @AutoClose
  private static final Evaluator EVALUATOR =
      Evaluator.create(Settings.DEFAULT.withMetrics("relpm"));

  @ParameterizedTest(name = "{3}")
  @CsvFileSource(resources = "relaxations.csv", delimiter = ';', quoteCharacter = '"')
  void findsSmallestSet(String dialect, String expected, String gold, String pred) {
    Result result = evaluatePair(dialect, gold, pred);
    assertThat(result.verdict()).isIn(Verdict.DIFFERENT, Verdict.UNKNOWN);
    assertThat(result.relaxations().stream().map(Json::name).collect(joining(" ")))
        .isEqualTo(expected.equals("none") ? "" : expected);
    assertThat(AcceptancePolicy.PROVED.accepts(result)).isFalse();
  }

  @Test
  void acceptsOnlyIfEveryRelaxationIsNamed() {
    Result result =
        evaluatePair(
            "sqlite",
            "SELECT avg(price) FROM sale",
            "SELECT round(avg(price), 2), count(*) FROM sale");
    assertThat(isAccepted(result, "rounding")).isFalse();
    assertThat(isAccepted(result, "unknown", "extra_columns")).isFalse();
    assertThat(isAccepted(result, "rounding", "extra_columns")).isTrue();
    assertThat(isAccepted(result, "presentation")).isTrue();
  }

  @Test
  void acceptsEdgeCaseByKindOfWitness() {
    Result result =
        evaluatePair(
            "sqlite", "SELECT sum(qty) FROM sale", "SELECT coalesce(sum(qty), 0) FROM sale");
    assertThat(isAccepted(result, "empty")).isTrue();
    assertThat(isAccepted(result, "format")).isTrue();
    assertThat(isAccepted(result, "nulls")).isFalse();
  }

  @Test
  void scoresRelaxedPairAboveMistakeAndBelowThreshold() {
    Pair pair =
        Pair.of(SchemaReader.read(DDL), "SELECT city FROM sale", "SELECT city, qty FROM sale");
    try (Evaluator evaluator = Evaluator.create()) {
      assertThat(evaluator.evaluate(pair).scores().get("equivalence")).isBetween(0.4, 0.69);
      assertThat(
              evaluator
                  .evaluate(pair.withPred("SELECT shop FROM sale"))
                  .scores()
                  .get("equivalence"))
          .isLessThan(0.4);
    }
  }

  @Test
  void listsValidNamesInError() {
    assertThatThrownBy(() -> AcceptancePolicy.of(List.of("ordinary")))
        .hasMessageContaining("extra_columns, rounding");
  }

  private static boolean isAccepted(Result result, String... names) {
    return AcceptancePolicy.of(List.of(names)).accepts(result);
  }

  private static Result evaluatePair(String dialect, String gold, String pred) {
    return EVALUATOR.evaluate(Pair.of(SchemaReader.read(DDL, Dialects.named(dialect)), gold, pred));
  }
}
