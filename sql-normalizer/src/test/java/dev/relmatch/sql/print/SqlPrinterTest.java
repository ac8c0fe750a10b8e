package dev.relmatch.sql.print;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the human-readable output. SqliteAgreementTest executes the SQLite output. */
class SqlPrinterTest {
  private static final Planner PLANNER =
      new Planner(
          SchemaReader.read("CREATE TABLE t (a INT, b INT, \"c d\" TEXT); CREATE TABLE u (a INT)"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT (a - b) - (a - (-1)), (a + b) * a FROM t          # SELECT a - b - (a - -1), (a + b) * a FROM t
          SELECT [c d] FROM t x WHERE (a = 1 OR b = 2) AND [c d] NOT LIKE 'it''s' # SELECT "c d" FROM t WHERE (a = 1 OR b = 2) AND "c d" NOT LIKE 'it''s'
          SELECT x.a FROM t x LEFT JOIN t y ON x.a = y.b           # SELECT t.a FROM t LEFT JOIN t AS t_2 ON t.a = t_2.b
          SELECT a FROM t WHERE a NOT IN (SELECT a FROM u)         # SELECT t.a FROM t WHERE t.a NOT IN (SELECT u.a FROM u)
          SELECT count(DISTINCT b) FROM t GROUP BY a HAVING max(b) NOTNULL # SELECT count(DISTINCT b) FROM t GROUP BY a HAVING max(b) IS NOT NULL
          SELECT a FROM t ORDER BY a DESC, b NULLS LAST LIMIT 1, 2 # SELECT a FROM t ORDER BY a DESC, b NULLS LAST LIMIT 2 OFFSET 1
          SELECT rank() OVER (PARTITION BY a ORDER BY b), date('now') FROM t # SELECT rank() OVER (PARTITION BY a ORDER BY b), CURRENT_DATE FROM t
          """)
  void printsReadableSql(String sql, String expected) {
    assertThat(SqlPrinter.toReadableSql(PLANNER.bind(sql)).replace('\n', ' ')).isEqualTo(expected);
  }

  @Test
  void aliasesExpressionEndingInColumnName() {
    assertThat(SqlPrinter.toSqliteSql(PLANNER.bind("SELECT a, a - b AS b FROM t")))
        .contains("\"a\", ", "\"b\" AS \"b\"");
  }

  @Test
  void omitsOnlyDefaultCollation() {
    Planner mysql =
        new Planner(SchemaReader.read("CREATE TABLE t (a TEXT)", Dialects.named("mysql")));
    assertThat(
            SqlPrinter.toReadableSql(
                mysql.bind("SELECT a = 'x', a COLLATE utf8mb4_bin < 'y' FROM t")))
        .startsWith("SELECT a = 'x', a COLLATE utf8mb4_bin <");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '~',
      textBlock =
          """
          sqlite,   Name,  Name
          postgres, Name,  "Name"
          postgres, name2, name2
          postgres, user,  "user"
          mysql,    Rank,  `Rank`
          mysql,    a`b,   `a``b`
          sqlite,   2nd,   "2nd"
          sqlite,   a"b,   "a""b"
          """)
  void quotesIdentifiersOnlyWhenRequired(String dialect, String name, String expected) {
    assertThat(IdentifierQuoter.quoteIfNeeded(name, Dialects.named(dialect))).isEqualTo(expected);
  }
}
