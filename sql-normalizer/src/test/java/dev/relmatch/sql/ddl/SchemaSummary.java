package dev.relmatch.sql.ddl;

import static java.util.stream.Collectors.joining;

import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.sql.schema.Table;
import java.util.ArrayList;
import java.util.List;

/** Formats a schema as one line per table, for test assertions. {@code !} marks NOT NULL. */
final class SchemaSummary {
  private SchemaSummary() {}

  static String of(Schema schema) {
    List<String> lines = new ArrayList<>();
    schema.tables().forEach(table -> lines.add(of(table, schema)));
    schema.views().forEach(view -> lines.add("view " + view.name()));
    return String.join("\n", lines);
  }

  private static String of(Table table, Schema schema) {
    StringBuilder line = new StringBuilder(table.name());
    line.append(table.columns().stream().map(SchemaSummary::of).collect(joining(", ", "(", ")")));
    table
        .keys()
        .forEach(key ->
            line.append(key.primary() ? " primary" : key.guaranteed() ? " unique" : " unguaranteed")
                .append(formatColumnNames(table, key.columns())));
    table
        .foreignKeys()
        .forEach(key ->
            line.append(
                " "
                    + formatColumnNames(table, key.columns())
                    + "->"
                    + key.parent()
                    + formatColumnNames(
                        schema.table(key.parent()).orElseThrow(), key.parentColumns())));
    table.checks().forEach(check -> line.append(" check " + check));
    table.otherConstraints().forEach(constraint -> line.append(" constraint " + constraint));
    return line.toString();
  }

  private static String of(Column column) {
    return column.name()
        + " "
        + column.type().family()
        + (column.notNull() ? "!" : "")
        + (column.collation().isEmpty() ? "" : " " + column.collation())
        + (column.generated() == null ? "" : " generated");
  }

  private static String formatColumnNames(Table table, List<Integer> columns) {
    return columns.stream()
        .map(index -> table.columns().get(index).name())
        .collect(joining(",", "[", "]"));
  }
}
