package dev.relmatch.exec.sqlite;

import dev.relmatch.exec.Outcome;
import dev.relmatch.exec.Outcome.Cause;
import dev.relmatch.exec.Rows;
import dev.relmatch.exec.sandbox.ScalarFunction;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.print.SqlPrinter;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Evaluates scalar expressions, caching one compiled statement per expression. */
final class SqliteExpressionEvaluator {
  /** The id of the source whose columns are the parameters. Plans never use negative ids. */
  static final int PARAMETER_SOURCE_ID = -1;

  private static final int MAX_STATEMENTS = 1_000;
  private static final List<String> COLUMNS = List.of("value");

  private final RestrictedConnection connection;
  private final Map<Expr, CompiledExpression> compiledExpressions = new HashMap<>();

  SqliteExpressionEvaluator(RestrictedConnection connection) {
    this.connection = connection;
  }

  ScalarFunction compileExpression(Expr expr, int parameterCount) {
    if (compiledExpressions.size() >= MAX_STATEMENTS) {
      compiledExpressions.values().forEach(CompiledExpression::closeStatement);
      compiledExpressions.clear();
    }
    return compiledExpressions.computeIfAbsent(
        expr, key -> new CompiledExpression(buildQuery(key, parameterCount)));
  }

  private static TokenizedQuery buildQuery(Expr expr, int parameterCount) {
    SqlPrinter printer = SqlPrinter.createForSqlite(Select.of(List.of(), List.of(), List.of()));
    StringJoiner from =
        new StringJoiner(
            ", ", " FROM (SELECT ", ") AS " + printer.getSourceName(PARAMETER_SOURCE_ID));
    for (int position = 0; position < parameterCount; position++) {
      from.add("? AS c" + position);
    }
    return new TokenizedQuery("SELECT " + printer.print(expr) + from.setEmptyValue(""));
  }

  private final class CompiledExpression implements ScalarFunction {
    private final String sql;
    private @Nullable SqliteStatement statement;

    CompiledExpression(TokenizedQuery text) {
      sql = SqliteClock.rewriteClockReads(text);
    }

    @Override
    public Outcome apply(List<@Nullable Object> operands) {
      @Nullable Object[] values = new Object[operands.size()];
      for (int position = 0; position < values.length; position++) {
        values[position] = SqliteStatement.toBindValue(operands.get(position));
      }
      Cause cause = Cause.REFUSED;
      try {
        if (statement == null || statement.isClosed()) {
          statement = connection.prepare(sql);
        }
        cause = Cause.ERROR;
        return new Rows(COLUMNS, List.of(Collections.singletonList(statement.evaluate(values))));
      } catch (SQLException error) {
        return RestrictedConnection.toFailure(error, cause);
      }
    }

    void closeStatement() {
      if (statement != null) {
        statement.close();
      }
    }
  }
}
