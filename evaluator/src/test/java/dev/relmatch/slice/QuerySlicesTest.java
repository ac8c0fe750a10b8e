package dev.relmatch.slice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.syntax.Lexer;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuerySlicesTest {
  private static StatementOutline parseOutline(String sql) {
    return new StatementOutline(Lexer.tokenize(sql, Dialects.SQLITE));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          easy # SELECT count(*) FROM t WHERE a BETWEEN 1 AND 2
          easy # SELECT a FROM t WHERE b = 'x or y like z'
          easy # SELECT count(*) FROM (SELECT a FROM t UNION SELECT a FROM u)
          easy # SELECT rank() OVER (PARTITION BY a, b ORDER BY c) FROM t
          easy # SELECT a FROM t; SELECT a, b FROM t WHERE c OR d
          medium # SELECT a FROM t WHERE b = 1 AND c = 2
          medium # SELECT a FROM t ORDER BY b LIMIT 1
          medium # SELECT a FROM t, u WHERE t.b = u.b
          medium # SELECT a FROM t WHERE b LIKE 'x%'
          medium # SELECT a, count(*) FROM t JOIN u ON t.b = u.b GROUP BY a HAVING count(*) > 1
          hard # SELECT a FROM t GROUP BY a ORDER BY count(*) DESC LIMIT 1
          hard # SELECT a FROM t WHERE b IN (SELECT b FROM u JOIN v WHERE c OR d)
          hard # SELECT a FROM t EXCEPT SELECT a FROM u EXCEPT SELECT a FROM v
          hard # WITH c AS (SELECT a, b FROM t WHERE d OR e) SELECT a FROM c
          extra # SELECT count(*) FROM t WHERE b NOT IN (SELECT b FROM u)
          extra # SELECT a, b FROM t WHERE c = 1 OR d = 2
          extra # SELECT a FROM t JOIN u ON t.b = u.b GROUP BY a ORDER BY count(*) LIMIT 1
          """)
  void classifiesHardness(String level, String sql) {
    assertThat(HardnessClassifier.of(parseOutline(sql))).isEqualTo(level);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          '' # SELECT *, t.*, -1, "order" FROM t WHERE a = 'join' AND b IS DISTINCT FROM c
          join outer_join # SELECT a FROM t LEFT OUTER JOIN u USING (a, b)
          join # SELECT a FROM (t JOIN u ON t.a = u.a)
          join subquery # SELECT a FROM t, (SELECT 1)
          cte set_operation # WITH c AS (SELECT 1 UNION SELECT 2) SELECT * FROM c
          aggregate group_by having # SELECT count(*) FROM t GROUP BY a HAVING b
          distinct order_by limit # SELECT DISTINCT a FROM t ORDER BY a LIMIT 1, 2
          window # SELECT rank() OVER (ORDER BY a) FROM t
          case like arithmetic # SELECT CASE WHEN a LIKE b THEN 1 END * 2 FROM t
          date_function string_function # SELECT extract(year FROM a), substr(b, 1) FROM t
          """)
  void listsFeatures(String features, String sql) {
    assertThat(String.join(" ", Features.of(parseOutline(sql)))).isEqualTo(features);
  }

  @Property(seed = "1", tries = 500)
  void computesSlicesForArbitraryTokens(@ForAll("generateTokens") List<String> tokens) {
    StatementOutline outline = parseOutline(String.join(" ", tokens));

    assertThat(HardnessClassifier.of(outline)).isIn("easy", "medium", "hard", "extra");
    assertThat(Features.of(outline)).doesNotHaveDuplicates();
  }

  @Provide
  Arbitrary<List<String>> generateTokens() {
    return Arbitraries.of("select from with ( ) , . ; join on union by a * - '".split(" ", -1))
        .list()
        .ofMaxSize(20);
  }
}
