package dev.relmatch.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.syntax.Parser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AstPmTest {
  private static double computeScore(String gold, String pred) {
    return AstPm.match(Parser.parse(gold, Dialects.SQLITE), Parser.parse(pred, Dialects.SQLITE))
        .getScore();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SELECT a, b FROM t WHERE c = 1 AND d # select B, A from T where d and 1 = c
          SELECT a FROM t JOIN u ON b = c # SELECT a FROM u INNER JOIN t ON c = b
          WITH c AS (VALUES (1)) SELECT * FROM c LIMIT 1 # with C as (values (1)) select * from C limit 1
          SELECT CASE WHEN a THEN sum(b) OVER (ORDER BY c) END # select case when a then SUM(b) over (order by c) end
          """)
  void ignoresCaseAndOperandOrder(String gold, String pred) {
    assertThat(computeScore(gold, pred)).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SELECT a, b FROM t WHERE c > 1 # SELECT a, b FROM t WHERE c >= 1
          SELECT a, b FROM t # SELECT a, b FROM t ORDER BY a
          SELECT a, b FROM t JOIN u # SELECT a, b FROM t LEFT JOIN u
          SELECT count(a) FROM t # SELECT count(DISTINCT a) FROM t
          SELECT a - b FROM t # SELECT b - a FROM t
          SELECT a FROM t # SELECT a FROM t UNION SELECT 1
          SELECT x.a, b, c FROM t AS x # SELECT y.a, b, c FROM t AS y
          """)
  void givesPartialScoreForSmallChange(String gold, String pred) {
    assertThat(computeScore(gold, pred)).isStrictlyBetween(0.5, 1.0);
  }

  @Test
  void givesLowScoreForUnrelatedQuery() {
    assertThat(computeScore("SELECT a FROM t WHERE b > 1", "SELECT count(*) FROM u GROUP BY c"))
        .isLessThan(0.3);
  }
}
