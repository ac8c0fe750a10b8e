package dev.relmatch.sql.schema;

import java.util.List;

/**
 * A named query.
 *
 * @param columns the declared column names, if any
 * @param path the parts of the declared name, the unqualified name last
 */
public record View(String name, List<String> columns, String sql, List<String> path) {
  /** A view with an unqualified name. */
  public View(String name, List<String> columns, String sql) {
    this(name, columns, sql, List.of(name));
  }
}
