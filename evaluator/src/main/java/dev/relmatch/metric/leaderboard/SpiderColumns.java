package dev.relmatch.metric.leaderboard;

import com.google.common.base.Ascii;
import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.ForeignKey;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.sql.schema.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * A schema's lower-case table and column names. Spider treats columns connected by foreign keys as
 * one column.
 */
final class SpiderColumns {
  private final Set<String> tables = new HashSet<>();
  private final Map<String, Integer> columnIndexes = new HashMap<>();
  private final Map<String, String> unionFindParents = new HashMap<>();

  SpiderColumns(Schema schema) {
    for (Table table : schema.tables()) {
      tables.add(Ascii.toLowerCase(table.name()));
      for (Column column : table.columns()) {
        columnIndexes.put(getQualifiedName(table, column), columnIndexes.size());
      }
    }
    for (Table table : schema.tables()) {
      for (ForeignKey key : table.foreignKeys()) {
        Table parent = schema.table(key.parent()).orElseThrow();
        for (int keyIndex = 0; keyIndex < key.columns().size(); keyIndex++) {
          mergeColumns(
              findRepresentative(
                  getQualifiedName(table, table.columns().get(key.columns().get(keyIndex)))),
              findRepresentative(
                  getQualifiedName(
                      parent, parent.columns().get(key.parentColumns().get(keyIndex)))));
        }
      }
    }
  }

  private void mergeColumns(String left, String right) {
    int order =
        Integer.compare(columnIndexes.getOrDefault(left, 0), columnIndexes.getOrDefault(right, 0));
    if (order != 0) {
      unionFindParents.put(order > 0 ? left : right, order > 0 ? right : left);
    }
  }

  private static String getQualifiedName(Table table, Column column) {
    return Ascii.toLowerCase(table.name() + "." + column.name());
  }

  boolean hasTable(String table) {
    return tables.contains(table);
  }

  boolean hasColumn(String qualifiedName) {
    return columnIndexes.containsKey(qualifiedName);
  }

  /**
   * Returns the first column, in schema order, of the equivalence class of {@code qualifiedName}.
   */
  String findRepresentative(String qualifiedName) {
    String root = qualifiedName;
    while (unionFindParents.containsKey(root)) {
      root = unionFindParents.get(root);
    }
    return root;
  }
}
