package dev.relmatch.exec.sqlite;

import dev.relmatch.exec.Outcome;
import dev.relmatch.exec.Outcome.Cause;
import dev.relmatch.exec.Outcome.Failure;
import dev.relmatch.exec.PlannedSql;
import dev.relmatch.exec.ResultBuffer;
import dev.relmatch.exec.sandbox.PreparedQuery;
import dev.relmatch.exec.sandbox.Sandbox;
import dev.relmatch.exec.sandbox.SandboxException;
import dev.relmatch.exec.sandbox.ScalarFunction;
import dev.relmatch.exec.sandbox.TableRows;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.print.SqlPrinter;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.sql.schema.Table;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;

/** A SQLite database in memory. */
public final class SqliteSandbox implements Sandbox {
  static final int MAX_VALUE_BYTES = 100_000;

  /** A step on a long value is slow, so the step limit alone does not bound the execution time. */
  private static final long TIMEOUT_NANOS = 5_000_000_000L;

  private static final long MAX_COMPILE_STEPS = 1_000_000;
  private static final String NO_SUCH_TABLE = "no such table: ";

  private final Schema schema;
  private final RestrictedConnection connection;
  private final SqliteClock clock;
  private final LazyRelationCreator relationCreator;
  private final SqliteExpressionEvaluator expressionEvaluator;
  private final Random random = new Random(0);
  private final Map<Table, StoredTable> tables = new HashMap<>();
  private List<StoredTable> populatedTables = new ArrayList<>();

  SqliteSandbox(Schema schema, SqliteDefinitions definitions) throws SQLException {
    this.schema = schema;
    connection = new RestrictedConnection(":memory:", false);
    clock = new SqliteClock(connection);
    expressionEvaluator = new SqliteExpressionEvaluator(connection);
    for (String statefulFunction : List.of("changes", "total_changes", "last_insert_rowid")) {
      connection.defineFunction(statefulFunction, 0, 0, new FunctionAdapter(_ -> 0L));
    }
    connection.defineFunction("random", 0, 0, new FunctionAdapter(_ -> random.nextLong()));
    connection.execute("PRAGMA page_size = 1024");
    // A single transaction for the sandbox's lifetime avoids a commit per statement.
    connection.execute("BEGIN");
    relationCreator = new LazyRelationCreator(connection, definitions);
    connection.setLengthLimit(MAX_VALUE_BYTES);
  }

  /** Adds a deterministic function of any number of operands. */
  public void defineFunction(String name, JavaFunction function) {
    try {
      connection.defineFunction(
          name, -1, Function.FLAG_DETERMINISTIC, new FunctionAdapter(function));
    } catch (SQLException failure) {
      throw toSandboxException(failure);
    }
  }

  /** Adds a collation, which must not throw. */
  public void defineCollation(String name, Comparator<String> comparator) {
    try {
      connection.defineCollation(name, comparator);
    } catch (SQLException failure) {
      throw toSandboxException(failure);
    }
  }

  @Override
  public Optional<String> validateQuery(PlannedSql query) {
    TokenizedQuery text = new TokenizedQuery(query.sql());
    Failure failure = text.validateReadOnlyQuery();
    if (failure == null) {
      try {
        compileQuery(text, text.sql).close();
        return Optional.empty();
      } catch (SQLException e) {
        failure = RestrictedConnection.toFailure(e, Cause.REFUSED);
      }
    }
    boolean conclusive =
        failure.cause() == Cause.REFUSED && !mayBeMissingOnlyInSandbox(failure.message());
    return conclusive ? Optional.of(failure.message()) : Optional.empty();
  }

  /** Whether {@code message} reports a missing table that may exist in the user's database. */
  private boolean mayBeMissingOnlyInSandbox(String message) {
    if (!message.startsWith(NO_SUCH_TABLE)) {
      return false;
    }
    String name = message.substring(NO_SUCH_TABLE.length());
    String unqualifiedName = name.startsWith("main.") ? name.substring("main.".length()) : name;
    return schema.mayExist(List.of(unqualifiedName)) || isCatalogTable(unqualifiedName);
  }

  private static boolean isCatalogTable(String name) {
    return name.startsWith("sqlite_") || name.startsWith("pragma_") || name.equals("dbstat");
  }

  @Override
  public PreparedQuery prepare(PlannedSql query) {
    return prepare(query.sql());
  }

  @Override
  public PreparedQuery prepare(Select plan) {
    try {
      return prepare(SqlPrinter.createForSqlite(plan).print(plan));
    } catch (UnsupportedOperationException e) {
      return PreparedQuery.ofFailure(new Failure(Cause.REFUSED, String.valueOf(e.getMessage())));
    }
  }

  /** Prepares untrusted SQL. */
  public PreparedQuery prepare(String sql) {
    TokenizedQuery text = new TokenizedQuery(sql);
    Failure validationError = text.validateReadOnlyQuery();
    if (validationError != null) {
      return PreparedQuery.ofFailure(validationError);
    }
    for (String name : text.names) {
      // Tables are created lazily, so the catalog does not reflect the schema.
      if (isCatalogTable(name)) {
        return PreparedQuery.ofFailure(
            new Failure(Cause.REFUSED, "the query reads SQLite's catalog"));
      }
    }
    try {
      SqliteStatement originalStatement = compileQuery(text, sql);
      // SQLite's rarer parameter syntaxes may contain a quote, and so hide a write from our lexer.
      if (originalStatement.hasParameters()) {
        originalStatement.close();
        return PreparedQuery.ofFailure(new Failure(Cause.REFUSED, "a parameter has no value"));
      }
      List<String> columns = originalStatement.getColumnNames();
      String rewrittenSql = SqliteClock.rewriteClockReads(text);
      if (rewrittenSql.equals(sql)) {
        return new SqlitePreparedQuery(originalStatement, columns);
      }
      originalStatement.close();
      return new SqlitePreparedQuery(compileQuery(text, rewrittenSql), columns);
    } catch (SQLException e) {
      return PreparedQuery.ofFailure(RestrictedConnection.toFailure(e, Cause.REFUSED));
    }
  }

  private SqliteStatement compileQuery(TokenizedQuery text, String sql) throws SQLException {
    for (String name : text.names) {
      relationCreator.ensureRelation(name);
    }
    connection.setExecutionLimits(MAX_COMPILE_STEPS, TIMEOUT_NANOS);
    try {
      return connection.prepare(sql);
    } finally {
      connection.clearExecutionLimits();
    }
  }

  @Override
  public ScalarFunction compileFunction(Expr.Call call) {
    List<Expr> operands = new ArrayList<>();
    for (Expr operand : call.operands()) {
      operands.add(createParameter(operands.size(), operand.type()));
    }
    return compileExpression(call.withOperands(operands), operands.size());
  }

  /** A placeholder expression for the parameter at {@code position}. */
  public static Expr createParameter(int position, Type type) {
    return new Expr.ColumnRef(SqliteExpressionEvaluator.PARAMETER_SOURCE_ID, position, type);
  }

  /** An expression over {@link #createParameter parameters}, as a function of their values. */
  public ScalarFunction compileExpression(Expr expr, int parameterCount) {
    return expressionEvaluator.compileExpression(expr, parameterCount);
  }

  @Override
  public boolean loadRows(List<TableRows> tableRows) {
    try {
      List<StoredTable> loaded = new ArrayList<>(tableRows.size());
      for (TableRows rows : tableRows) {
        StoredTable table = getStoredTable(rows.table());
        if (table == null) {
          return false;
        }
        loaded.add(table);
      }
      for (StoredTable table : populatedTables) {
        if (!loaded.contains(table)) {
          table.replaceRows(List.of());
        }
      }
      populatedTables = loaded;
      for (int index = 0; index < tableRows.size(); index++) {
        if (!loaded.get(index).replaceRows(tableRows.get(index).rows())) {
          return false;
        }
      }
      return true;
    } catch (SQLException failure) {
      throw toSandboxException(failure);
    }
  }

  /** Returns null if SQLite could not create {@code table}. */
  private @Nullable StoredTable getStoredTable(Table table) throws SQLException {
    StoredTable stored = tables.get(table);
    if (stored == null) {
      relationCreator.ensureRelation(table.name());
      try {
        stored = new StoredTable(connection, table);
      } catch (SQLException _) {
        return null;
      }
      tables.put(table, stored);
    }
    return stored;
  }

  @Override
  public void setClock(LocalDateTime now) {
    clock.setTime(now);
  }

  @Override
  public void close() {
    connection.close();
  }

  static SandboxException toSandboxException(SQLException failure) {
    return new SandboxException(
        "the embedded SQLite failed: " + RestrictedConnection.extractMessage(failure));
  }

  private final class SqlitePreparedQuery implements PreparedQuery {
    private final SqliteStatement statement;
    private final List<String> columns;
    private boolean readsClock;

    SqlitePreparedQuery(SqliteStatement statement, List<String> columns) {
      this.statement = statement;
      this.columns = columns;
    }

    @Override
    public Outcome run(long stepLimit) {
      long initialReadCount = clock.getReadCount();
      random.setSeed(0);
      connection.setExecutionLimits(stepLimit, TIMEOUT_NANOS);
      try {
        return statement.readRows(columns, ResultBuffer.forSandbox());
      } catch (SQLException error) {
        if (RestrictedConnection.mayHaveRolledBack(error)) {
          throw toSandboxException(error);
        }
        return RestrictedConnection.toFailure(error, Cause.ERROR);
      } finally {
        connection.clearExecutionLimits();
        readsClock |= clock.getReadCount() != initialReadCount;
      }
    }

    @Override
    public boolean readsClock() {
      return readsClock;
    }

    @Override
    public void close() {
      statement.close();
    }
  }
}
