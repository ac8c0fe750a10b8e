package dev.relmatch.suite;

import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.schema.Key;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.sql.schema.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Turns the entries of a Spider or BIRD {@code tables.json} into DDL. */
final class TablesJson {
  /**
   * The first line of DDL whose primary keys are untrusted. It is part of the DDL, so that copies
   * in a run directory or an exported suite are parsed the same way.
   */
  static final String PARTIAL_KEYS_MARKER =
      "-- relmatch: a primary key may be part of a wider one\n";

  /** Follows the decimal type of a {@code number} column, whose real type may be an integer. */
  static final String UNCERTAIN_NUMBER_MARKER = " /* or an integer */";

  private static final Pattern UNCERTAIN_NUMBER =
      Pattern.compile(
          "(?i)\\b(numeric|decimal)(\\(38, 10\\))?(\\))?" + Pattern.quote(UNCERTAIN_NUMBER_MARKER));

  private static final Pattern SQL_TYPE = Pattern.compile("[A-Z][A-Z0-9_ ]*(\\([0-9, ]+\\))?");

  private final JsonNode tables;
  private final JsonNode columns;
  private final JsonNode entry;

  private final DdlSyntax syntax;

  private TablesJson(JsonNode entry, DdlSyntax syntax) {
    this.syntax = syntax;
    this.entry = entry;
    this.tables = entry.path("table_names_original");
    this.columns = entry.path("column_names_original");
  }

  static String convertToDdl(JsonNode entry, Dialect dialect) {
    return new TablesJson(entry, DdlSyntax.of(dialect)).buildDdl();
  }

  /** Returns the validated entry of each db_id. */
  static Map<String, JsonNode> read(Path file) {
    var problems = new Problems();
    Map<String, JsonNode> entries = new HashMap<>();
    try (var records = JsonRecords.open(file, problems)) {
      for (Records.LocatedRecord record = records.next(); record != null; record = records.next()) {
        try {
          new TablesJson(record.fields(), DdlSyntax.of(Dialects.DEFAULT)).buildDdl();
          entries.put(record.fields().path("db_id").asString(""), record.fields());
        } catch (InputException e) {
          problems.add(file, record.line(), String.valueOf(e.getMessage()));
        }
      }
    } catch (IOException e) {
      throw InputException.of("Cannot read " + file, e);
    }
    problems.throwIfAny();
    return entries;
  }

  /** Returns {@code ddl} with an integer type for each {@code number} column. */
  static String replaceUncertainNumbers(String ddl) {
    return UNCERTAIN_NUMBER.matcher(ddl).replaceAll("BIGINT$3");
  }

  /** Returns a copy of {@code schema} whose primary keys are not used in proofs. */
  static Schema markPrimaryKeysUntrusted(Schema schema) {
    List<Table> tables = new ArrayList<>();
    for (Table table : schema.tables()) {
      List<Key> keys =
          table.keys().stream()
              .map(key -> key.primary() ? new Key(key.columns(), true, false) : key)
              .toList();
      tables.add(
          new Table(
              table.name(),
              table.columns(),
              keys,
              table.foreignKeys(),
              table.checks(),
              table.path(),
              table.otherConstraints()));
    }
    return schema.withTables(tables);
  }

  private String buildDdl() {
    if (!entry.hasNonNull("db_id") || !tables.isArray() || !columns.isArray()) {
      throw new InputException(
          "an entry of tables.json needs db_id, table_names_original and column_names_original");
    }
    List<Set<String>> tableElements = new ArrayList<>();
    List<Set<String>> keys = new ArrayList<>();
    for (int table = 0; table < tables.size(); table++) {
      tableElements.add(new LinkedHashSet<>());
      keys.add(new LinkedHashSet<>());
    }
    Set<Integer> keyColumns = new HashSet<>();
    for (String field : List.of("primary_keys", "foreign_keys")) {
      for (JsonNode key : entry.path(field)) {
        (key.isArray() ? key : List.of(key)).forEach(column -> keyColumns.add(column.asInt(-1)));
      }
    }
    for (int column = 0; column < columns.size(); column++) {
      String type = syntax.convertType(getType(column), keyColumns.contains(column));
      if (getType(column).equals("NUMBER") && !syntax.hasFreeFormTypes()) {
        type += UNCERTAIN_NUMBER_MARKER;
      }
      if (columns.get(column).path(0).asInt(-1) >= 0) {
        tableElements.get(getTableIndex(column)).add((getQuotedName(column) + " " + type).strip());
      }
    }
    if (!syntax.enforcesKeys()) {
      return formatCreateTables(tableElements);
    }
    // If an entry lists one composite key in full, all of its keys are assumed to be complete.
    boolean hasCompleteKeys = false;
    for (JsonNode key : entry.path("primary_keys")) {
      hasCompleteKeys |= key.size() > 1;
      for (JsonNode column : key.isArray() ? key : List.of(key)) {
        keys.get(getTableIndex(column.asInt(-1))).add(getQuotedName(column.asInt(0)));
      }
    }
    for (int table = 0; table < tables.size(); table++) {
      if (!keys.get(table).isEmpty()) {
        tableElements.get(table).add("PRIMARY KEY (" + String.join(", ", keys.get(table)) + ")");
      }
    }
    var alterations = new StringBuilder();
    for (JsonNode foreignKey : entry.path("foreign_keys")) {
      int child = foreignKey.path(0).asInt(-1);
      int parent = foreignKey.path(1).asInt(-1);
      String constraint =
          "FOREIGN KEY (%s) REFERENCES %s (%s)"
              .formatted(getQuotedName(child), getQuotedTableName(parent), getQuotedName(parent));
      if (syntax.hasFreeFormTypes()) {
        tableElements.get(getTableIndex(child)).add(constraint);
      } else if (keys.get(getTableIndex(parent)).equals(Set.of(getQuotedName(parent)))
          && getType(child).equals(getType(parent))) {
        // Other engines require an existing parent table, a unique key and matching types.
        alterations.append(
            "\nALTER TABLE " + getQuotedTableName(child) + " ADD " + constraint + ";");
      }
    }
    return (hasCompleteKeys ? "" : PARTIAL_KEYS_MARKER)
        + formatCreateTables(tableElements)
        + alterations;
  }

  private String formatCreateTables(List<Set<String>> tableElements) {
    var ddl = new StringJoiner("\n");
    for (int table = 0; table < tables.size(); table++) {
      String name = tables.get(table).asString("");
      if (!name.toLowerCase(Locale.ROOT).startsWith("sqlite_")) {
        ddl.add(syntax.formatCreateTable(syntax.quoteIdentifier(name), tableElements.get(table)));
      }
    }
    return ddl.toString();
  }

  private int getTableIndex(int column) {
    int table = columns.path(column).path(0).asInt(-1);
    if (table < 0 || table >= tables.size()) {
      throw new InputException("column index " + column + " has the invalid table index " + table);
    }
    return table;
  }

  private String getQuotedTableName(int column) {
    return syntax.quoteIdentifier(tables.get(getTableIndex(column)).asString(""));
  }

  private String getQuotedName(int column) {
    return syntax.quoteIdentifier(columns.path(column).path(1).asString(""));
  }

  private String getType(int column) {
    String type =
        entry.path("column_types").path(column).asString("").strip().toUpperCase(Locale.ROOT);
    if (!type.isEmpty() && !SQL_TYPE.matcher(type).matches()) {
      throw new InputException(
          "the column " + getQuotedName(column) + " has the unknown type '" + type + "'");
    }
    return type;
  }
}
