package dev.relmatch.graph;

import dev.relmatch.graph.Node.Kind;
import dev.relmatch.graph.Node.Origin;
import dev.relmatch.graph.relnode.CalciteTable;
import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.ForeignKey;
import dev.relmatch.sql.schema.Key;
import dev.relmatch.sql.schema.Table;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.jspecify.annotations.Nullable;

/**
 * The node of a RelNode that produces rows.
 *
 * @param providers for each column, the outputs of the blocks that produce it; empty if {@code
 *     node} itself produces all columns
 */
record RelationNode(RelNode rel, Node node, List<List<Node>> providers) {
  int getColumnCount() {
    return rel.getRowType().getFieldCount();
  }

  /** Returns the targets of the data-flow edges from a use of column {@code index}. */
  List<Node> getProviders(int index) {
    return providers.isEmpty() ? List.of(node) : providers.get(index);
  }

  Origin getOrigin(int index) {
    Node provider = getProviders(index).getFirst();
    if (provider.getKind() == Kind.COLUMN) {
      return provider.getOrigin();
    }
    if (provider.getKind() != Kind.OPERATOR) {
      return Origin.of("", provider.getLabel());
    }
    RelNode leftmost = rel;
    while (!leftmost.getInputs().isEmpty()) {
      leftmost = leftmost.getInput(0);
    }
    Table table = findTable(leftmost);
    return table == null ? Origin.of("", "c" + index) : createOrigin(table, index);
  }

  /** Returns the table of the schema that {@code rel} scans, or null. */
  static @Nullable Table findTable(RelNode rel) {
    return rel instanceof TableScan scan
        ? scan.getTable()
            .maybeUnwrap(CalciteTable.class)
            .map(CalciteTable::getDefinition)
            .orElse(null)
        : null;
  }

  private static Origin createOrigin(Table table, int index) {
    boolean primary = false;
    boolean unique = false;
    for (Key key : table.keys()) {
      if (key.columns().contains(index)) {
        primary |= key.primary();
        unique |= key.columns().size() == 1 && key.guaranteed();
      }
    }
    String references = "";
    for (ForeignKey key : table.foreignKeys()) {
      if (key.columns().contains(index)) {
        references = key.parent();
      }
    }
    Column column = table.columns().get(index);
    return new Origin(table.name(), column.name(), primary, unique, column.notNull(), references);
  }
}
