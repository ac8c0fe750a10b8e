package dev.relmatch.sql.print;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.plan.SortKey;
import java.util.List;

/** Prints a plan, or parts of it, as SQL. */
public final class SqlPrinter {
  private final SourceNames names;
  private final PlanPrinter planPrinter;

  private SqlPrinter(SourceNames names, PlanPrinter planPrinter) {
    this.names = names;
    this.planPrinter = planPrinter;
  }

  /**
   * Creates a printer of human-readable SQL for any part of {@code scope}. It omits conversions and
   * default NULL orders, so its output may not be executable.
   */
  public static SqlPrinter createReadable(Plan scope) {
    SourceNames names = SourceNames.createReadable(scope);
    return new SqlPrinter(names, new PlanPrinter(names));
  }

  /**
   * Creates a printer for any part of {@code scope} whose output has the plan's semantics in
   * SQLite.
   *
   * <p>Functions and collations are printed by name, and a case-sensitive LIKE as {@code
   * like_case(value, pattern[, escape])}; the caller registers those that SQLite lacks. Grouping
   * sets throw {@link UnsupportedOperationException}.
   */
  public static SqlPrinter createForSqlite(Plan scope) {
    SourceNames names = SourceNames.createExact(scope);
    return new SqlPrinter(names, new SqlitePlanPrinter(names));
  }

  /** Prints {@code query} as executable SQLite SQL, with its column names. */
  public static String toSqliteSql(Query query) {
    List<String> aliases = query.columnNames().stream().map(SourceNames::quote).toList();
    return createForSqlite(query.root()).planPrinter.printQuery(query.root(), aliases, " ");
  }

  /** Prints {@code query} as human-readable SQL, one clause per line. */
  public static String toReadableSql(Query query) {
    return createReadable(query.root()).planPrinter.printQuery(query.root(), List.of(), "\n");
  }

  public String print(Plan plan) {
    return planPrinter.printPlan(plan, List.of());
  }

  public String print(Expr expr) {
    return planPrinter.createExprPrinter().print(expr);
  }

  public String print(SortKey key) {
    return planPrinter.createExprPrinter().printSortKey(key);
  }

  /** The name under which a source's columns are printed. */
  public String getSourceName(int id) {
    return names.getAlias(id);
  }
}
