package dev.relmatch.exec.sandbox;

import dev.relmatch.exec.PlannedSql;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Select;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/**
 * A scratch database of one schema. Not thread-safe. A query's result depends only on the most
 * recently loaded rows and on the clock. A {@link SandboxException} indicates that the engine is
 * unavailable.
 */
public interface Sandbox extends AutoCloseable {
  /** The clock until {@link #setClock} is called. */
  LocalDateTime DEFAULT_CLOCK = LocalDateTime.of(2024, 6, 15, 12, 30, 45);

  /**
   * The error message with which the dialect's engine rejects {@code query}. Empty if it accepts
   * the query, or if the interpreter stands in for it.
   */
  Optional<String> validateQuery(PlannedSql query);

  /** Prepares an untrusted query for repeated execution. */
  PreparedQuery prepare(PlannedSql query);

  /** Prepares a plan, such as a query's plan with its sort keys added to its outputs. */
  PreparedQuery prepare(Select plan);

  /**
   * On an embedded engine, compiles the operator or function of {@code call} for arbitrary operand
   * values. The result may be cached, and is valid until the sandbox is closed.
   */
  default ScalarFunction compileFunction(Expr.Call call) {
    throw new UnsupportedOperationException("only an embedded engine compiles " + call.op());
  }

  /**
   * Replaces the database's content with {@code tables}; other tables become empty. Unchanged
   * tables are skipped. The caller enforces foreign keys, lists parent tables before child tables,
   * and may reuse the arrays.
   *
   * @return false if the rows violate a key, NOT NULL or CHECK constraint, or a value does not fit
   *     its column. The content is then undefined until the next load
   */
  boolean loadRows(List<TableRows> tables);

  /** Sets the clock that queries read, in UTC and in whole seconds. */
  void setClock(LocalDateTime now);

  @Override
  void close();
}
