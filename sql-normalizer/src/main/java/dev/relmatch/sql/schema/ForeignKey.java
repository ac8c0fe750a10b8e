package dev.relmatch.sql.schema;

import java.util.List;

/**
 * A foreign key: unless one is NULL, the values of {@code columns} occur in {@code parentColumns}
 * of a parent row. The parent columns need not be unique.
 *
 * @param parent the exact {@link Table#name} of a table of the same schema
 * @param guaranteed false if a query may not see the parent row: a proof must not rely on the key,
 *     and a witness must satisfy it
 */
public record ForeignKey(
    List<Integer> columns, String parent, List<Integer> parentColumns, boolean guaranteed) {
  public ForeignKey(List<Integer> columns, String parent, List<Integer> parentColumns) {
    this(columns, parent, parentColumns, true);
  }

  public ForeignKey {
    columns = List.copyOf(columns);
    parentColumns = List.copyOf(parentColumns);
  }
}
