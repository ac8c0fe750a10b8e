package dev.relmatch.graph.relnode;

import static java.util.stream.Collectors.joining;

import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelReferentialConstraint;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.rel2sql.RelToSqlConverter;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.IntPair;
import org.jspecify.annotations.Nullable;

/** Converts a caller's RelNodes to queries and a schema of the {@code ansi} dialect. */
public final class RelNodeImporter {
  /** Calcite's default NULL order is the {@code ansi} dialect's. */
  private static final SqlDialect DIALECT =
      new SqlDialect(
          SqlDialect.EMPTY_CONTEXT
              .withIdentifierQuoteString("\"")
              .withNullCollation(NullCollation.HIGH)) {
        @Override
        public boolean supportsApproxCountDistinct() {
          return true;
        }

        @Override
        public boolean supportsCharSet() {
          return false;
        }

        @Override
        public void quoteStringLiteral(
            StringBuilder sql, @Nullable String charsetName, String value) {
          sql.append('\'').append(value.replace("'", "''")).append('\'');
        }
      };

  private RelNodeImporter() {}

  /**
   * Prints {@code rel} as standard SQL.
   *
   * @throws IllegalArgumentException if Calcite cannot print one of its operators
   */
  public static String toSql(RelNode rel) {
    try {
      PrintableRel printable = PrintableRel.of(rel);
      String sql =
          new RelToSqlConverter(DIALECT)
              .visitRoot(printable.rel())
              .asStatement()
              .toSqlString(DIALECT)
              .getSql();
      boolean printsOrder =
          rel instanceof Sort sort && !sort.getCollation().getFieldCollations().isEmpty();
      return printsOrder || printable.sortKeys().isEmpty()
          ? sql
          : formatOrderedQuery(sql, printable, rel.getRowType().getFieldNames());
    } catch (RuntimeException | AssertionError e) {
      throw new IllegalArgumentException(
          "Calcite cannot print the RelNode as SQL: " + e.getMessage(), e);
    }
  }

  /** Selects the leading fields of {@code sql} as {@code names}, in {@code printable}'s order. */
  private static String formatOrderedQuery(String sql, PrintableRel printable, List<String> names) {
    return "SELECT %s\nFROM (%s) AS t (%s)\nORDER BY %s"
        .formatted(
            IntStream.range(0, names.size())
                .mapToObj(index -> "c" + index + " AS " + DIALECT.quoteIdentifier(names.get(index)))
                .collect(joining(", ")),
            sql,
            IntStream.range(0, printable.rel().getRowType().getFieldCount())
                .mapToObj(index -> "c" + index)
                .collect(joining(", ")),
            printable.sortKeys().stream()
                .map(RelNodeImporter::formatSortKey)
                .collect(joining(", ")));
  }

  private static String formatSortKey(RelFieldCollation key) {
    return ("t.c" + key.getFieldIndex())
        + (key.direction.isDescending() ? " DESC" : "")
        + switch (key.nullDirection) {
          case FIRST -> " NULLS FIRST";
          case LAST -> " NULLS LAST";
          case UNSPECIFIED -> "";
        };
  }

  /** Derives the tables that {@code rels} scan, with their types, keys and foreign keys. */
  public static Schema deriveSchema(List<RelNode> rels) {
    Map<List<String>, RelOptTable> tables = new LinkedHashMap<>();
    rels.forEach(rel -> collectTables(rel, tables));
    return SchemaReader.read(
        tables.values().stream().map(table -> formatTable(table, tables)).collect(joining("\n")),
        Dialects.getStandard());
  }

  private static void collectTables(RelNode rel, Map<List<String>, RelOptTable> tables) {
    if (rel instanceof TableScan scan) {
      tables.putIfAbsent(scan.getTable().getQualifiedName(), scan.getTable());
    }
    rel.getInputs().forEach(input -> collectTables(input, tables));
    rel.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            collectTables(subquery.rel, tables);
            return super.visitSubQuery(subquery);
          }
        });
  }

  private static String formatTable(RelOptTable table, Map<List<String>, RelOptTable> tables) {
    List<String> elements = new ArrayList<>();
    for (RelDataTypeField field : table.getRowType().getFieldList()) {
      elements.add(
          DIALECT.quoteIdentifier(field.getName())
              + (" " + field.getType())
              + (field.getType().isNullable() ? "" : " NOT NULL"));
    }
    for (ImmutableBitSet key :
        Objects.requireNonNullElse(table.getKeys(), List.<ImmutableBitSet>of())) {
      if (!key.isEmpty()) {
        elements.add("UNIQUE " + formatColumns(table, key.asList()));
      }
    }
    for (RelReferentialConstraint key :
        Objects.requireNonNullElse(
            table.getReferentialConstraints(), List.<RelReferentialConstraint>of())) {
      RelOptTable parent = tables.get(key.getTargetQualifiedName());
      if (parent != null && key.getSourceQualifiedName().equals(table.getQualifiedName())) {
        elements.add(
            ("FOREIGN KEY " + formatColumns(table, IntPair.left(key.getColumnPairs())))
                + (" REFERENCES " + formatName(parent))
                + (" " + formatColumns(parent, IntPair.right(key.getColumnPairs()))));
      }
    }
    return "CREATE TABLE " + formatName(table) + " (" + String.join(", ", elements) + ");";
  }

  private static String formatName(RelOptTable table) {
    return table.getQualifiedName().stream().map(DIALECT::quoteIdentifier).collect(joining("."));
  }

  private static String formatColumns(RelOptTable table, List<Integer> indexes) {
    return indexes.stream()
        .map(index -> DIALECT.quoteIdentifier(table.getRowType().getFieldNames().get(index)))
        .collect(joining(", ", "(", ")"));
  }
}
