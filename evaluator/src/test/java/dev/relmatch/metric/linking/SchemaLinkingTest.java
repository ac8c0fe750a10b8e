package dev.relmatch.metric.linking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.Settings;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.sql.syntax.Lexer;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaLinkingTest {
  private static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE TABLE t (id INT, a INT, date TEXT);
          CREATE TABLE u (id INT, "b c" TEXT);
          CREATE VIEW v AS SELECT a FROM t;
          """);

  private static SchemaLinks linkNames(String sql) {
    return SchemaLinker.linkNames(Lexer.tokenize(sql, SCHEMA.dialect()), SCHEMA);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SELECT count(*), a * 2 total FROM T # t, t.a # ''
          SELECT * FROM main.t # t, t.id, t.a, t.date # ''
          SELECT y.* FROM t x JOIN u AS y # t, u, u.id, u.b c # ''
          SELECT [b c] FROM t JOIN u USING (id) # t, u, u.b c, t.id, u.id # ''
          SELECT date(date), CAST(a AS REAL) FROM t WHERE a = "x" # t, t.date, t.a # ''
          SELECT a AS id FROM t ORDER BY id DESC NULLS LAST # t, t.a # ''
          SELECT 1 FROM t WHERE EXISTS (SELECT * FROM u WHERE id = a) # t, u, u.id, t.a # ''
          SELECT x.a FROM t x UNION SELECT x.id FROM u x # t, u, t.a, u.id # ''
          WITH u(n) AS (SELECT a FROM t) SELECT n FROM u # t, t.a # ''
          SELECT s.a, m FROM (SELECT a, max(id) AS m FROM t) s # t, t.a, t.id # ''
          SELECT a FROM v # v, v.a # ''
          SELECT a, age, x.city FROM t x # t, t.a # age, t.city
          SELECT id FROM people # '' # people, id
          """)
  void findsTablesAndColumns(String sql, String expectedResolved, String expectedUnresolved) {
    assertThat(String.join(", ", linkNames(sql).resolved())).isEqualTo(expectedResolved);
    assertThat(String.join(", ", linkNames(sql).unresolved())).isEqualTo(expectedUnresolved);
  }

  @Test
  void lowersPrecisionAndReportsUnknownName() {
    try (Evaluator evaluator = Evaluator.create(Settings.DEFAULT.withMetrics("schema-linking"))) {
      Result result =
          evaluator.evaluate(Pair.of(SCHEMA, "SELECT a, id FROM t", "SELECT a, date, age FROM t"));

      assertThat(result.scores().get("schema-linking")).isCloseTo(4.0 / 7, within(1e-4));
      assertThat(result.details().get("schema-linking.precision")).isEqualTo(0.5);
      assertThat(result.details().get("schema-linking.recall")).isCloseTo(2.0 / 3, within(1e-4));
      assertThat(result.notes())
          .containsEntry("schema-linking", "missing t.id; extra t.date; invented age");
    }
  }

  @Property(seed = "1", tries = 1000)
  void resolvesOnlySchemaNamesForArbitraryTokens(@ForAll("generateTokens") List<String> tokens) {
    assertThat(linkNames(String.join(" ", tokens)).resolved())
        .isSubsetOf("t", "t.id", "t.a", "t.date");
  }

  @Provide
  Arbitrary<List<String>> generateTokens() {
    return Arbitraries.of("select from with as ( ) , . ; join on t a x *".split(" ", -1))
        .list()
        .ofMaxSize(20);
  }
}
