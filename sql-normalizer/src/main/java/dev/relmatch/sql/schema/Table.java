package dev.relmatch.sql.schema;

import java.util.List;

/**
 * A table and its constraints.
 *
 * @param name unique within the schema: the unqualified name, qualified only where tables share it
 * @param checks the SQL of each CHECK condition
 * @param path the parts of the declared name, the unqualified name last
 * @param otherConstraints the SQL of other multi-row constraints, such as a unique index on an
 *     expression. Only the engine can check these
 */
public record Table(
    String name,
    List<Column> columns,
    List<Key> keys,
    List<ForeignKey> foreignKeys,
    List<String> checks,
    List<String> path,
    List<String> otherConstraints) {
  public Table {
    columns = List.copyOf(columns);
    keys = List.copyOf(keys);
    foreignKeys = List.copyOf(foreignKeys);
    checks = List.copyOf(checks);
    path = List.copyOf(path);
    otherConstraints = List.copyOf(otherConstraints);
  }

  /** A table with an unqualified name. */
  public Table(
      String name,
      List<Column> columns,
      List<Key> keys,
      List<ForeignKey> foreignKeys,
      List<String> checks) {
    this(name, columns, keys, foreignKeys, checks, List.of(name), List.of());
  }

  // Plans are hashed often, and the name is unique within a schema.
  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Table table
            && name.equals(table.name)
            && columns.equals(table.columns)
            && keys.equals(table.keys)
            && foreignKeys.equals(table.foreignKeys)
            && checks.equals(table.checks)
            && path.equals(table.path)
            && otherConstraints.equals(table.otherConstraints));
  }

  @Override
  public String toString() {
    return name;
  }
}
