package dev.relmatch.exec.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.exec.Outcome;
import dev.relmatch.exec.Rows;
import dev.relmatch.exec.sqlite.SqliteFile;
import dev.relmatch.sql.dialect.Dialects;
import java.time.Duration;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecutionMatcherTest {
  private static final String SETUP_SCRIPT =
      """
      CREATE TABLE t (name TEXT, score INTEGER);
      INSERT INTO t VALUES ('b', 9), ('a', 9), ('c', 9), ('e', 5), ('d', 5), ('f', 1);
      CREATE TABLE many AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 3000)
        SELECT i, i > 2500 AS late FROM n;
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT name FROM t | SELECT name FROM t ORDER BY name DESC |
          SELECT name, score FROM t | SELECT score * 1.0, name FROM t |
          SELECT name FROM t ORDER BY score; -- low first | SELECT name FROM t ORDER BY score, name DESC |
          SELECT name FROM t ORDER BY score | SELECT name FROM t | the rows come in another order
          SELECT name FROM (SELECT * FROM t ORDER BY score) | SELECT name FROM t |
          SELECT name FROM t ORDER BY score DESC LIMIT 1 | SELECT 'c' |
          SELECT name FROM t ORDER BY score DESC LIMIT 1 | SELECT 'e' | the rows differ
          SELECT name FROM t ORDER BY score DESC LIMIT 2 | VALUES ('c'), ('c') | the rows differ
          SELECT name FROM t ORDER BY score DESC LIMIT 2, 2 | VALUES ('a'), ('d') |
          SELECT name FROM t ORDER BY score DESC LIMIT 2 OFFSET 2 | VALUES ('d'), ('a') | the rows differ
          SELECT name FROM t LIMIT 1 | SELECT 'f' |
          SELECT name, score FROM t UNION SELECT 'z', 1 ORDER BY 2 LIMIT 1 | SELECT 1, 'z' |
          SELECT i FROM many ORDER BY late LIMIT 1 | SELECT 1250 |
          SELECT i FROM many ORDER BY late LIMIT 1 | SELECT 2501 | the rows differ
          SELECT 1 AS x, 2 AS y | SELECT 1 AS y, 2 AS x | the rows differ
          SELECT score FROM t | SELECT DISTINCT score FROM t | rows: the gold returns 6, the prediction 3
          SELECT name FROM t WHERE 0 | SELECT * FROM t WHERE 0 | columns: the gold returns 1, the prediction 2
          """)
  void acceptsOnlyValidGoldResults(String gold, String pred, String expectedDifference) {
    try (SqliteFile file = SqliteFile.fromScript("scores", SETUP_SCRIPT)) {
      Function<String, Outcome> queryRunner = sql -> file.run(sql, Duration.ofMinutes(1));
      assertThat(
              new ExecutionMatcher(Dialects.SQLITE, false)
                  .findDifference(
                      gold,
                      (Rows) queryRunner.apply(gold),
                      (Rows) queryRunner.apply(pred),
                      queryRunner)
                  .orElse(null))
          .isEqualTo(expectedDifference);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (SELECT a FROM t ORDER BY a LIMIT 3); | true | LIMIT 3 | 0
          (SELECT a FROM t ORDER BY a) UNION (SELECT b FROM u LIMIT 1) | false | '' | 0
          SELECT rank() OVER (ORDER BY a), t.offset FROM t | false | '' | 0
          SELECT a FROM t ORDER BY a OFFSET 4 ROWS FETCH FIRST 1 ROW ONLY | true | OFFSET 4 ROWS FETCH FIRST 1 ROW ONLY | 4
          SELECT a FROM t LIMIT 1 OFFSET 1 + 1 | false | LIMIT 1 OFFSET 1 + 1 | -1
          """)
  void parsesOnlyTopLevelClauses(String sql, boolean ordered, String limitOffset, int offset) {
    OuterClauses clauses = OuterClauses.of(sql, Dialects.named("postgres"));
    assertThat(clauses).isEqualTo(new OuterClauses(clauses.body(), limitOffset, ordered, offset));
  }
}
