package dev.relmatch.exec.witness.data;

import dev.relmatch.exec.interpreter.RowExprBinder;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.DateCheck;
import dev.relmatch.sql.schema.Key;
import dev.relmatch.sql.schema.Table;
import dev.relmatch.sql.value.TextComparator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A table's constraints and column domains, computed once for all searches. Immutable. */
final class TableConstraints {
  final Table table;
  final List<ColumnDomain> domains = new ArrayList<>();

  /** The CHECK conditions that can be computed, over source 0. The engine tests the others. */
  final List<Expr> checks = new ArrayList<>();

  final RowConstraint checkConstraint;

  /** The value of each generated column that can be computed, over source 0. */
  final Map<Integer, Expr> generatedColumns = new TreeMap<>();

  final BitSet keyColumns = new BitSet();
  final BitSet uniqueColumns = new BitSet();
  final BitSet foreignKeyColumns = new BitSet();
  final BitSet checkColumns = new BitSet();

  private final List<TextComparator> collations = new ArrayList<>();
  private final Map<Integer, List<Expr>> checksByColumn = new TreeMap<>();

  TableConstraints(Table table, Planner planner) {
    this.table = table;
    for (Key key : table.keys()) {
      key.columns().forEach(keyColumns::set);
      if (key.columns().size() == 1) {
        uniqueColumns.set(key.columns().getFirst());
      }
    }
    for (Column column : table.columns()) {
      collations.add(
          planner
              .getSchema()
              .dialect()
              .getTyping()
              .getEvaluation()
              .getCollation(column.collation()));
      if (column.generated() != null) {
        RowExprBinder.bindRowExprs(planner, table, "(" + column.generated() + ")")
            .forEach(value -> generatedColumns.put(domains.size(), value));
      }
      domains.add(
          ColumnDomains.of(column, keyColumns.get(domains.size()), planner.getSchema().dialect())
              .withDateFormat(
                  DateCheck.find(table, domains.size()).map(DateCheck::format).orElse(null)));
    }
    table.foreignKeys().forEach(key -> key.columns().forEach(foreignKeyColumns::set));
    for (Expr check : table.checks().isEmpty() ? List.<Expr>of() : planner.getChecks(table)) {
      if (RowExprBinder.isComputable(check)) {
        checks.add(check);
        List<ColumnRef> cells = RowConstraint.findCells(check);
        cells.forEach(cell -> checkColumns.set(cell.index()));
        if (cells.size() == 1) {
          checksByColumn
              .computeIfAbsent(cells.getFirst().index(), _ -> new ArrayList<>())
              .add(check);
        }
      }
    }
    checkConstraint = RowConstraint.of(Exprs.createAnd(checks), _ -> RowConstraint.All.TRUE);
  }

  /**
   * Whether the table has constraints that only the engine can check, and that may read any column.
   */
  boolean hasOpaqueConstraints() {
    return !table.otherConstraints().isEmpty() || checks.size() < table.checks().size();
  }

  /** The CHECKs that read this column alone. */
  List<Expr> getColumnChecks(int column) {
    return checksByColumn.getOrDefault(column, List.of());
  }

  /** Whether two rows agree on a key. */
  boolean hasKeyConflict(@Nullable Object[] left, @Nullable Object[] right) {
    for (int keyIndex = 0; keyIndex < table.keys().size(); keyIndex++) {
      List<Integer> columns = table.keys().get(keyIndex).columns();
      int matchCount = 0;
      while (matchCount < columns.size()
          && areValuesEqual(
              columns.get(matchCount),
              left[columns.get(matchCount)],
              right[columns.get(matchCount)])) {
        matchCount++;
      }
      if (matchCount == columns.size()) {
        return true;
      }
    }
    return false;
  }

  boolean areValuesEqual(int column, @Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return false;
    }
    if (left instanceof String a && right instanceof String b) {
      TextComparator collation = collations.get(column);
      return collation.toKey(a).equals(collation.toKey(b));
    }
    return left.equals(right);
  }
}
