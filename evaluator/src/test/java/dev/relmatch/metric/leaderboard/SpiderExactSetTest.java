package dev.relmatch.metric.leaderboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.Settings;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.schema.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpiderExactSetTest {
  private static final String NAME = "spider-exact-set";
  private static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT);
          CREATE TABLE u (ref INT REFERENCES t (id), c INT);
          """);

  private static Result evaluatePair(String gold, String pred) {
    try (Evaluator evaluator = Evaluator.create(Settings.DEFAULT.withMetrics(NAME))) {
      return evaluator.evaluate(Pair.of(SCHEMA, gold, pred));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SELECT a, b FROM t # select distinct X.b, a from t as x;
          SELECT a FROM t WHERE a = 1 AND b > 2 # SELECT a FROM t WHERE b > 'x' AND a = value
          SELECT id FROM t JOIN u ON id = ref # SELECT ref FROM u JOIN t ON a = c
          SELECT a FROM t ORDER BY a, b DESC LIMIT 1 # SELECT a FROM t ORDER BY a DESC, b LIMIT 9
          SELECT a FROM t WHERE a = b OR b = 1 # SELECT a FROM t WHERE a = 1
          SELECT a FROM t UNION SELECT c FROM u # SELECT a FROM t UNION SELECT DISTINCT c FROM u
          """)
  void acceptsMatchingClauses(String gold, String pred) {
    assertThat(evaluatePair(gold, pred).scores()).containsEntry(NAME, 1.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SELECT count(*) FROM t # SELECT count(id) FROM t # SELECT
          SELECT a FROM t # SELECT a FROM t JOIN u # FROM
          SELECT * FROM (SELECT a FROM t WHERE a = 1) # SELECT * FROM (SELECT a FROM t WHERE a = 2) # FROM
          SELECT a FROM t WHERE a = 1 OR b = 1 # SELECT a FROM t WHERE a = 1 AND b = 1 # WHERE
          SELECT a FROM t WHERE a IN (SELECT c FROM u) # SELECT a FROM t WHERE a IN (SELECT DISTINCT c FROM u) # WHERE
          SELECT a FROM t GROUP BY a, b # SELECT a FROM t GROUP BY b, a # GROUP BY
          SELECT a FROM t GROUP BY a HAVING count(*) > 1 # SELECT a FROM t GROUP BY a HAVING count(*) >= 2 # HAVING
          SELECT a FROM t ORDER BY a # SELECT a FROM t ORDER BY a DESC # ORDER BY
          SELECT a FROM t # SELECT a FROM t LIMIT 1 # LIMIT
          SELECT a FROM t UNION SELECT c FROM u # SELECT a FROM t EXCEPT SELECT c FROM u # set operation
          SELECT a FROM t # SELECT a AS x FROM t # grammar at 'as'
          SELECT a FROM t # SELECT a FROM t x # grammar at 'x'
          SELECT a FROM t JOIN u # SELECT a FROM t INNER JOIN u # grammar at 'inner'
          SELECT a FROM t WHERE a = 1 # SELECT a FROM t WHERE a=1 # grammar at 'a=1'
          SELECT a FROM t # SELECT a FROM t WHERE a = 'open # grammar at its end
          """)
  void reportsMismatchedClause(String gold, String pred, String expectedNoteSuffix) {
    Result result = evaluatePair(gold, pred);

    assertThat(result.scores()).containsEntry(NAME, 0.0);
    assertThat(result.notes().get(NAME)).endsWith(expectedNoteSuffix);
  }

  @Test
  void returnsNullScoreForUnparsableGold() {
    String gold = "SELECT abs(a) FROM t";

    assertThat(evaluatePair(gold, gold).scores()).containsEntry(NAME, null);
  }

  @Test
  void rejectsDeepNesting() {
    String pred = "SELECT a FROM (".repeat(5000) + "SELECT a FROM t" + ")".repeat(5000);

    assertThat(evaluatePair("SELECT a FROM t", pred).scores()).containsEntry(NAME, 0.0);
  }
}
