package dev.relmatch.metric.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.Settings;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.schema.Schema;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextMetricsTest {
  private static final Schema SCHEMA = SchemaReader.read("CREATE TABLE t (a INT, b INT)");
  private static final Evaluator EVALUATOR =
      Evaluator.create(Settings.DEFAULT.withMetrics("exact", "bleu", "rouge-l", "cosine"));

  @AfterAll
  static void closeEvaluator() {
    EVALUATOR.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT a FROM t     # select  A /* x */ from T;; # 1 # 1      # 1      # 1
          SELECT a FROM t     # SELECT b FROM t            # 0 # 0.5    # 0.75   # 0.75
          SELECT a, b FROM t  # SELECT b, a FROM t         # 0 # 0.3593 # 0.6667 # 1
          SELECT a, b FROM t  # SELECT a FROM t            # 0 # 0.3607 # 0.8    # 0.8165
          SELECT 'x'          # SELECT 'X'                 # 0 # 0.7071 # 0.5    # 0.5
          SELECT a FROM t     # no answer                  # 0 # 0      # 0      # 0
          SELECT a FROM t     # ~~                         # 0 # 0      # 0      # 0
          """)
  void computesExpectedScores(
      String gold, String pred, double exact, double bleu, double rouge, double cosine) {
    Result result = EVALUATOR.evaluate(Pair.of(SCHEMA, gold, pred));

    assertThat(result.scores().get("exact")).isEqualTo(exact);
    assertThat(result.scores().get("bleu")).isCloseTo(bleu, within(1e-4));
    assertThat(result.scores().get("rouge-l")).isCloseTo(rouge, within(1e-4));
    assertThat(result.scores().get("cosine")).isCloseTo(cosine, within(1e-4));
  }

  @Test
  void limitsRougeByLengthOfDifferingRegion() {
    int[] gold = IntStream.range(0, 100_000).toArray();
    int[] similar = IntStream.range(0, 100_000).map(token -> token == 500 ? 0 : token).toArray();
    int[] dissimilar = IntStream.range(0, 100_000).map(token -> 99_999 - token).toArray();

    assertThat(new RougeMetric().scoreUnequal(gold, similar, 100_000).value()).isEqualTo(0.99999);
    assertThat(new RougeMetric().scoreUnequal(gold, dissimilar, 100_000).value()).isNull();
  }
}
