package dev.relmatch.sql.syntax;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.grammar.Construct;
import dev.relmatch.sql.dialect.Dialects;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/**
 * Checks that SQLite evaluates an expression and its fully parenthesized tree to the same values.
 */
class SqlitePrecedenceTest {
  private Connection sqlite;

  @BeforeProperty
  void openConnection() throws SQLException {
    sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");
    try (Statement statement = sqlite.createStatement()) {
      statement.execute(
          """
          CREATE TABLE t AS WITH v(n) AS (VALUES (NULL), (0), (1), (2), (-3))
          SELECT x.n AS a, y.n AS b, z.n AS c FROM v x, v y, v z
          """);
    }
  }

  @AfterProperty
  void closeConnection() throws SQLException {
    sqlite.close();
  }

  @Provide
  Arbitrary<String> generateExpressions() {
    Arbitrary<String> operand =
        Combinators.combine(
                Arbitraries.of("", "", "", "", "- ", "~ ", "NOT "),
                Arbitraries.of("a", "b", "c", "a", "b", "c", "NULL", "TRUE"),
                Arbitraries.of(
                    "",
                    "",
                    "",
                    "",
                    "",
                    "",
                    " ISNULL",
                    " NOTNULL",
                    " NOT NULL",
                    " NOT IN (b, 1)",
                    " COLLATE nocase"))
            .as((prefix, value, suffix) -> prefix + value + suffix);
    Arbitrary<String> operator =
        Arbitraries.of(
            ("OR,AND,=,<>,<,>=,IS,IS NOT,IS DISTINCT FROM,LIKE,NOT GLOB,BETWEEN a AND,"
                    + "NOT BETWEEN b = c AND,&,|,<<,+,-,*,/,%,||")
                .split(",", -1));
    Arbitrary<List<String>> operations =
        Combinators.combine(operator, operand)
            .as((infix, right) -> " " + infix + " " + right)
            .list()
            .ofMinSize(2)
            .ofMaxSize(4);
    return Combinators.combine(operand, operations)
        .as((first, suffixes) -> first + String.join("", suffixes));
  }

  @Property(seed = "1", tries = 3000)
  void preservesValuesWhenFullyParenthesized(@ForAll("generateExpressions") String sql)
      throws SQLException {
    String parenthesized = parenthesize(Parser.parseExpression(sql, Dialects.SQLITE));

    assertThat(evaluateExpression(parenthesized))
        .as(parenthesized)
        .isEqualTo(evaluateExpression(sql));
  }

  private String evaluateExpression(String expression) throws SQLException {
    try (Statement statement = sqlite.createStatement();
        ResultSet row =
            statement.executeQuery("SELECT group_concat(quote(" + expression + ")) FROM t")) {
      row.next();
      return row.getString(1);
    }
  }

  static String parenthesize(SqlNode node) {
    if (node instanceof SqlNodeList list) {
      return list.stream().map(SqlitePrecedenceTest::parenthesize).collect(joining(", ", "(", ")"));
    }
    if (!(node instanceof SqlCall call)) {
      return SyntaxTreeFormatter.format(node);
    }
    List<String> parts =
        call.getOperandList().stream().map(SqlitePrecedenceTest::parenthesize).toList();
    String symbol = getSymbol(call);
    return switch (Construct.of(call)) {
      case IS_NULL, IS_TRUE, IS_FALSE -> "(" + parts.get(0) + " " + symbol + ")";
      case BETWEEN ->
          "(" + parts.get(0) + " BETWEEN " + parts.get(1) + " AND " + parts.get(2) + ")";
      default ->
          "("
              + (parts.size() == 1 ? symbol + " " : "")
              + String.join(" " + symbol + " ", parts)
              + ")";
    };
  }

  private static String getSymbol(SqlCall call) {
    return switch (Construct.of(call)) {
      case EQUALS -> "=";
      case NOT_EQUALS -> "<>";
      case LESS_THAN -> "<";
      case GREATER_THAN_OR_EQUAL -> ">=";
      case PLUS -> "+";
      case MINUS, MINUS_PREFIX -> "-";
      case TIMES -> "*";
      case DIVIDE -> "/";
      case MOD -> "%";
      case CONCAT -> "||";
      default -> call.getOperator().getName();
    };
  }
}
