package dev.relmatch.sql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.relmatch.grammar.SelectList;
import dev.relmatch.grammar.Syntax;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.dialect.Dialects;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ParserTest {
  private static final Dialect SQLITE = Dialects.SQLITE;

  static List<Arguments> loadCases() throws IOException {
    List<Arguments> cases = new ArrayList<>();
    List<String> section = List.of();
    String sql = "";
    for (String line : Resources.readLines(ParserTest.class.getResource("trees.txt"), UTF_8)) {
      if (line.startsWith("[")) {
        section = Splitter.on(' ').splitToList(line.substring(1, line.length() - 1));
      } else if (line.startsWith("  ==> ")) {
        cases.add(
            arguments(section.get(0), sql, section.get(1).equals("query"), line.substring(6)));
      } else {
        sql = line;
      }
    }
    return cases;
  }

  static String formatParseResult(String dialectName, String sql, boolean query) {
    Dialect dialect = Dialects.named(dialectName);
    try {
      return SyntaxTreeFormatter.format(
          query ? Parser.parse(sql, dialect) : Parser.parseExpression(sql, dialect));
    } catch (PlanningException e) {
      return Ascii.toLowerCase(e.getKind().name()) + ": " + e.getMessage();
    }
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("loadCases")
  void buildsExpectedTreePerDialect(String dialect, String sql, boolean query, String expected) {
    assertThat(formatParseResult(dialect, sql, query)).isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("loadCases")
  void throwsOnlyPlanningExceptionOnMissingToken(String dialect, String sql, boolean query) {
    for (Token token : Lexer.tokenize(sql, Dialects.named(dialect))) {
      String prefix = sql.substring(0, token.start());
      assertThat(formatParseResult(dialect, prefix, query)).isNotEmpty();
      assertThat(formatParseResult(dialect, prefix + " " + sql.substring(token.end()), query))
          .isNotEmpty();
    }
  }

  @Test
  void reportsLineAndColumnOfSyntaxError() {
    assertThatThrownBy(() -> Parser.parse("SELECT 'a\nb',\r\n  c d e\nFROM t", SQLITE))
        .hasMessage("syntax error: unexpected \"e\" at line 3, column 7");
  }

  @Test
  void preservesSourceTextOfSelectItems() {
    SqlSelect select = (SqlSelect) Parser.parse("SELECT ( a )+  1 ,Count( * ) FROM t", SQLITE);
    SelectList items = (SelectList) select.getSelectList();

    assertThat(List.of(items.getSourceText(0), items.getSourceText(1)))
        .containsExactly("( a )+  1", "Count( * )");
  }

  @Test
  void printsTreesWithoutExcludedDependencies() {
    String sql = "SELECT 'x', 1.0, rank() OVER (ORDER BY a) FROM t JOIN u ON TRUE LIMIT 1";

    assertThat(Parser.parse(sql, SQLITE).toString()).contains("'x'", "INNER JOIN");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT | ( | 1 | ) | 5000 | nests",
        "SELECT | 'NOT ' | 1 | '' | 5000 | nests",
        "SELECT | f( | 1 | ) | 5000 | nests",
        "SELECT | 'CASE WHEN ' | 1 | ' THEN 1 END' | 5000 | nests",
        "SELECT * FROM | ( | t | ) | 5000 | nests",
        "'' | '(SELECT * FROM ' | t | ) | 5000 | nests",
        "'' | 'WITH t AS (' | SELECT 1 | ) SELECT 1 | 5000 | nests",
        "SELECT | 1 + | 1 | '' | 5000 | chains",
        "SELECT * FROM | t, | t | '' | 5000 | chains",
        "'' | 'SELECT 1 UNION ' | SELECT 1 | '' | 5000 | chains",
        "SELECT | 1, | 1 | '' | 30000 | tokens",
        "SELECT | a | a | '' | 1000000 | characters"
      })
  void rejectsInputExceedingLimits(
      String start, String opening, String middle, String closing, int repeatCount, String reason) {
    String sql = start + " " + opening.repeat(repeatCount) + middle + closing.repeat(repeatCount);

    assertThat(formatParseResult("sqlite", sql, true)).startsWith("too_large").contains(reason);
  }

  @Test
  void parsesMaxNestingWithThreeQuartersOfDefaultStackSize() throws Exception {
    int depth = Syntax.MAX_NESTING - 2;
    String sql = "SELECT " + "f(".repeat(depth) + "1" + ")".repeat(depth);
    FutureTask<SqlNode> parseTask = new FutureTask<>(() -> Parser.parse(sql, SQLITE));
    new Thread(null, parseTask, "parser", 768 << 10).start();

    assertThat(parseTask.get()).isInstanceOf(SqlSelect.class);
  }

  @Test
  void parsesLongInListsAndDisjunctions() {
    SqlCall in = (SqlCall) Parser.parseExpression("a IN (" + "1,".repeat(9_999) + "1)", SQLITE);
    SqlCall or = (SqlCall) Parser.parseExpression("a = 1 OR ".repeat(9_999) + "b", SQLITE);

    assertThat(((SqlNodeList) in.operand(1)).size()).isEqualTo(10_000);
    assertThat(or.operandCount()).isEqualTo(10_000);
  }
}
