package dev.relmatch.graph.relnode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.relmatch.graph.ReferenceGraph;
import dev.relmatch.graph.RelPm;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.plan.Query;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelRunners;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoweredQueryTest {
  private static Query bindSql(String dialect, String sql) {
    String arrayColumn =
        dialect.equals("spark") ? ", tags ARRAY<STRUCT<k: STRING, v: INT>>, ns ARRAY<INT>" : "";
    String ddl =
        "CREATE TABLE t (a INT PRIMARY KEY, b INT UNIQUE, c VARCHAR(9), d DATE" + arrayColumn + ")";
    return new Planner(SchemaReader.read(ddl, Dialects.named(dialect))).bind(sql);
  }

  private static RelNode lowerSql(String dialect, String sql) {
    return LoweredQuery.of(bindSql(dialect, sql)).getRoot();
  }

  @Test
  void lowersEachClauseToOneOperator() {
    RelNode rel =
        lowerSql(
            "postgres",
            "SELECT c FROM t WHERE b > 1 GROUP BY c HAVING count(*) > 2 ORDER BY max(a) LIMIT 3");

    assertThat(RelNodePrinter.toText(rel))
        .isEqualToNormalizingNewlines(
            """
            LogicalProject(c=[$0])
              LogicalSort(sort0=[$1], dir0=[ASC], fetch=[3])
                LogicalProject(c=[$0], $f2=[$2])
                  LogicalFilter(condition=[>($1, 2)])
                    LogicalAggregate(group=[{0}], agg#0=[COUNT()], agg#1=[MAX($1)])
                      LogicalProject(c=[$2], a=[$0])
                        LogicalFilter(condition=[>($1, 1)])
                          LogicalTableScan(table=[[t]])
            """);
  }

  @Test
  void declaresOnlyKeysWithoutNulls() {
    assertThat(lowerSql("postgres", "SELECT a FROM t").getInput(0).getTable().getKeys())
        .containsExactly(ImmutableBitSet.of(0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          postgres | SELECT x.a, y.b FROM t x LEFT JOIN LATERAL (SELECT b FROM t WHERE a > x.a) y ON y.b > x.b | LogicalCorrelate
          postgres | SELECT 1 FROM t x FULL JOIN t y ON x.a = (SELECT max(b) FROM t WHERE c = y.c) | joinType=[full]
          postgres | SELECT c FROM t x GROUP BY c HAVING 1 < ALL (SELECT b FROM t WHERE c = x.c) | $cor0.c
          postgres | SELECT b, grouping(b) FROM t GROUP BY ROLLUP (b, c) | groups=[[{0, 1}, {0}, {}]]
          postgres | SELECT sum(a) FILTER (WHERE b > 1), string_agg(c, ',' ORDER BY a DESC) FROM t | FILTER
          postgres | SELECT lag(a) OVER (PARTITION BY c ORDER BY b DESC) FROM t | LAG($0) OVER
          postgres | SELECT sum(a) FILTER (WHERE b > 1) OVER (ORDER BY b GROUPS 1 PRECEDING) FROM t | sum<filter><groups>
          postgres | SELECT * FROM t, generate_series(1, a) | LogicalTableFunctionScan
          postgres | SELECT a FROM t WHERE d > DATE '2020-01-02' AND 1.50 < b | 2020-01-02
          spark    | SELECT tags, ns FROM t UNION ALL SELECT tags, ns FROM t | LogicalUnion
          spark    | SELECT transform(ns, x -> x + a) FROM t | (p0_0) -> +(p0_0, $0)
          sqlite   | SELECT c, max(a) FROM t | ARG_MAX
          sqlite   | SELECT DISTINCT c FROM t ORDER BY a, a | ANY_VALUE
          sqlite   | SELECT CAST(c AS INTEGER), x'AB', 9e999 FROM t WHERE unknown_function(a) | cast<integer>
          sqlite   | SELECT a FROM t UNION SELECT c FROM t EXCEPT SELECT a > 1 FROM t | LogicalMinus
          """)
  void lowersConstruct(String dialect, String sql, String expectedText) {
    RelNode rel = lowerSql(dialect, sql);

    assertThat(RelNodePrinter.toText(rel)).contains(expectedText);
    assertThat(RelNodePrinter.toJson(rel)).contains("\"rels\"", "LogicalTableScan");
    ReferenceGraph graph = ReferenceGraph.of(bindSql(dialect, sql));
    assertThat(RelPm.match(graph, graph).getScore()).isEqualTo(1);
  }

  /** The constructs that cannot be printed back to SQLite's SQL. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4) SELECT i FROM n | 1 2 3 4
          SELECT sum(x) FROM (VALUES (1), (2)) v(x) GROUP BY GROUPING SETS ((x), (x), ()) | 1 1 2 2 3
          SELECT y FROM (VALUES (1), (2)) v(x) LEFT JOIN LATERAL (SELECT x * 10 AS y) w ON y > x + 9 | null 20
          """)
  void runsInCalcite(String sql, String expectedValues) throws SQLException {
    List<String> values = new ArrayList<>();
    RelNode rel = lowerSql("postgres", sql);
    RelOptUtil.registerDefaultRules(rel.getCluster().getPlanner(), false, false);
    try (PreparedStatement statement = RelRunners.run(rel);
        ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        values.add(String.valueOf(rows.getObject(1)));
      }
    }

    assertThat(values).containsExactlyInAnyOrder(expectedValues.split(" ", -1));
  }

  @Test
  void boundsGraphAndTextOfCtesThatAreEachReadTwice() {
    StringBuilder sql = new StringBuilder("WITH c0 AS (SELECT a FROM t)");
    for (int level = 1; level <= 30; level++) {
      sql.append(
          ", c%s AS (SELECT p.a FROM c%s p, c%<s q ORDER BY q.a LIMIT 9)"
              .formatted(level, level - 1));
    }

    assertThat(ReferenceGraph.of(bindSql("postgres", sql + " SELECT a FROM c30")).getNodes())
        .hasSizeLessThan(1000);
    assertThatThrownBy(
            () -> RelNodePrinter.toText(lowerSql("postgres", sql + " SELECT a FROM c30")))
        .hasMessageContaining("the text exceeds");
  }
}
