package dev.relmatch.sql.schema;

import java.util.List;

/**
 * A unique key: no two rows are equal on {@code columns} under each column's collation, unless a
 * value is NULL.
 *
 * @param columns column indexes in the table
 * @param guaranteed false if the key may be only part of a wider key or cover only some rows: a
 *     proof must not rely on it, and a witness must satisfy it
 */
public record Key(List<Integer> columns, boolean primary, boolean guaranteed) {
  public Key {
    columns = List.copyOf(columns);
  }
}
