package dev.relmatch.sql.ddl;

import static java.util.stream.Collectors.joining;

import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.print.IdentifierQuoter;
import dev.relmatch.sql.schema.DateFormat;
import dev.relmatch.sql.schema.Table;

/** Formats the statements that {@link DeclaredConstraints} reads. Columns are indexes. */
public record ConstraintFormatter(Dialect dialect) {
  public String formatNotNull(Table table, int column) {
    return formatStatement(table, "ALTER COLUMN " + quoteColumn(table, column) + " SET NOT NULL");
  }

  public String formatUnique(Table table, int column) {
    return formatStatement(table, "ADD UNIQUE (" + quoteColumn(table, column) + ")");
  }

  public String formatForeignKey(Table child, int childColumn, Table parent, int parentColumn) {
    return formatStatement(
        child,
        "ADD FOREIGN KEY (%s) REFERENCES %s (%s)"
            .formatted(
                quoteColumn(child, childColumn),
                quoteTable(parent),
                quoteColumn(parent, parentColumn)));
  }

  public String formatDateCheck(Table table, int column, DateFormat format) {
    return formatStatement(
        table,
        "ADD CHECK (is_date(%s, '%s'))".formatted(quoteColumn(table, column), format.getPattern()));
  }

  public String quoteTable(Table table) {
    return table.path().stream()
        .map(part -> IdentifierQuoter.quoteIfNeeded(part, dialect))
        .collect(joining("."));
  }

  public String quoteColumn(Table table, int column) {
    return IdentifierQuoter.quoteIfNeeded(table.columns().get(column).name(), dialect);
  }

  private String formatStatement(Table table, String action) {
    return "ALTER TABLE " + quoteTable(table) + " " + action + ";";
  }
}
