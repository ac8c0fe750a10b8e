package dev.relmatch.exec.witness.data;

import dev.relmatch.exec.witness.data.RowConstraint.Atom;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How two queries and the foreign keys connect the columns: by joins, filters and groupings. */
final class ColumnGraph {
  /** A column of a table, in whichever slot. */
  record TableColumn(TableUsage usage, int index) {}

  private final SlotLayout layout;
  private final Map<TableColumn, List<TableColumn>> equivalenceClasses = new HashMap<>();
  private final Map<TableColumn, List<Expr>> filtersByColumn = new HashMap<>();
  private final Set<TableColumn> groupingColumns = new HashSet<>();

  ColumnGraph(SlotLayout layout, List<QueryConstraints> queries) {
    this.layout = layout;
    Set<Expr> filters = new LinkedHashSet<>();
    for (QueryConstraints query : queries) {
      List<Atom> atoms = new ArrayList<>();
      RowConstraint.collectAtoms(query.rowConstraint, atoms);
      for (Atom atom : atoms) {
        if (atom.isEquiJoin()) {
          mergeClasses(getColumn(atom.cells().get(0)), getColumn(atom.cells().get(1)));
        }
      }
      query.groupings.forEach(cells -> cells.forEach(cell -> groupingColumns.add(getColumn(cell))));
      filters.addAll(query.filters);
    }
    for (Expr filter : filters) {
      if (readsOneRow(filter)) {
        for (ColumnRef cell : RowConstraint.findCells(filter)) {
          filtersByColumn.computeIfAbsent(getColumn(cell), _ -> new ArrayList<>()).add(filter);
        }
      }
    }
    for (TableUsage usage : List.copyOf(layout.usages)) {
      for (ForeignKeyMapping foreignKey : usage.getForeignKeys()) {
        for (int column : foreignKey.columns) {
          mergeClasses(
              new TableColumn(usage, column),
              new TableColumn(foreignKey.getParent(), foreignKey.getParentColumn(column)));
        }
      }
    }
  }

  /** Whether {@code expr} can be evaluated on the row of one slot. */
  static boolean readsOneRow(Expr expr) {
    return RowConstraint.findCells(expr).stream().map(ColumnRef::source).distinct().count() == 1
        && !Exprs.contains(expr, node -> Exprs.isCallOf(node, Op.OPAQUE));
  }

  private void mergeClasses(TableColumn left, TableColumn right) {
    List<TableColumn> merged = new ArrayList<>(getJoinedColumns(left));
    if (!merged.contains(right)) {
      merged.addAll(getJoinedColumns(right));
      merged.forEach(column -> equivalenceClasses.put(column, merged));
    }
  }

  TableColumn getColumn(ColumnRef cell) {
    return new TableColumn(layout.slots.get(cell.source()), cell.index());
  }

  /** Returns {@code column} and the columns that are transitively joined to it. */
  List<TableColumn> getJoinedColumns(TableColumn column) {
    return equivalenceClasses.getOrDefault(column, List.of(column));
  }

  boolean isJoined(TableColumn column) {
    return equivalenceClasses.containsKey(column);
  }

  /** Whether a change to {@code column} leaves its row in the same joins and groups. */
  boolean isMeasure(TableColumn column) {
    return !isJoined(column)
        && !groupingColumns.contains(column)
        && !column.usage().constraints.keyColumns.get(column.index());
  }

  /** Returns the single-row filters that read {@code column}. */
  List<Expr> getFilters(TableColumn column) {
    return filtersByColumn.getOrDefault(column, List.of());
  }
}
