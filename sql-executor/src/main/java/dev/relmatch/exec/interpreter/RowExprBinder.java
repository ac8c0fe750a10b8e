package dev.relmatch.exec.interpreter;

import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.dialect.LexicalFeature;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.schema.Table;
import java.util.List;
import java.util.StringJoiner;

/** Binds the expressions of a table's definition, such as those of an index. */
public final class RowExprBinder {
  private RowExprBinder() {}

  /**
   * Returns the items of {@code selectList} over a row of {@code table} as source 0; none if any
   * cannot be bound or computed from that row.
   */
  public static List<Expr> bindRowExprs(Planner planner, Table table, String selectList) {
    String quote =
        planner.getSchema().dialect().getLexicalFeatures().contains(LexicalFeature.BACKTICK_NAMES)
            ? "`"
            : "\"";
    StringJoiner name = new StringJoiner(".");
    table.path().forEach(part -> name.add(quote + part.replace(quote, quote + quote) + quote));
    try {
      List<Expr> exprs = planner.bind("SELECT " + selectList + " FROM " + name).root().outputs();
      return exprs.stream().allMatch(RowExprBinder::isComputable)
          ? Exprs.map(exprs, expr -> rebindToSource(expr, 0))
          : List.of();
    } catch (PlanningException _) {
      return List.of();
    }
  }

  /** Whether {@code expr} has no subquery and no opaque call. */
  public static boolean isComputable(Expr expr) {
    return !Exprs.contains(
        expr, node -> node instanceof Expr.Subquery || Exprs.isCallOf(node, Op.OPAQUE));
  }

  /** Moves an expression over one row to {@code source}. */
  public static Expr rebindToSource(Expr expr, int source) {
    return Exprs.rewrite(
        expr,
        node ->
            node instanceof ColumnRef cell
                ? new ColumnRef(source, cell.index(), cell.type())
                : node);
  }
}
