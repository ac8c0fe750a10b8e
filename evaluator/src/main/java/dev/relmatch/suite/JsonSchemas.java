package dev.relmatch.suite;

import dev.relmatch.sql.dialect.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Converts a pair's schema from a JSON array or object to DDL. */
final class JsonSchemas {
  private static final Pattern CREATE_TABLE =
      Pattern.compile("(?i)\\bcreate\\s++(\\w++\\s++){0,3}table\\b");

  private JsonSchemas() {}

  /** Whether {@code value} is a CREATE TABLE statement, or an array that has one. */
  static boolean containsDdl(JsonNode value) {
    return value.isArray()
        ? value.valueStream().anyMatch(JsonSchemas::containsDdl)
        : value.isString() && CREATE_TABLE.matcher(value.stringValue()).find();
  }

  /**
   * Converts an array of statements, an entry of {@code tables.json}, or an object that maps each
   * table name to its DDL, its column names, or its column types by name.
   */
  static String convertToDdl(JsonNode schema, Dialect dialect) {
    if (schema.has("table_names_original")) {
      return TablesJson.convertToDdl(schema, dialect);
    }
    List<String> statements = new ArrayList<>();
    if (schema.isArray()) {
      schema.forEach(statement -> statements.add(appendTerminator(requireString(statement))));
    }
    DdlSyntax syntax = DdlSyntax.of(dialect);
    schema.forEachEntry((name, table) ->
        statements.add(
            table.isString() && containsDdl(table)
                ? appendTerminator(table.stringValue())
                : syntax.formatCreateTable(
                    syntax.quoteIdentifier(name), formatColumns(table, syntax))));
    return String.join("\n", statements);
  }

  private static List<String> formatColumns(JsonNode table, DdlSyntax syntax) {
    List<String> columns = new ArrayList<>();
    if (table.isArray()) {
      table.forEach(name -> columns.add(syntax.quoteIdentifier(requireString(name))));
    }
    table.forEachEntry(
        (name, type) -> columns.add(syntax.quoteIdentifier(name) + " " + requireString(type)));
    if (columns.isEmpty()) {
      throw createShapeError();
    }
    return columns;
  }

  /** Adds the semicolon on a new line, since {@code statement} may end in a line comment. */
  private static String appendTerminator(String statement) {
    String text = statement.strip();
    return text.endsWith(";") && !text.contains("--") ? text : text + "\n;";
  }

  private static String requireString(JsonNode value) {
    if (!value.isString()) {
      throw createShapeError();
    }
    return value.stringValue();
  }

  private static InputException createShapeError() {
    return new InputException(
        "the schema must be DDL, an array of statements, or an object such as"
            + " {\"table\": {\"column\": \"TYPE\"}}");
  }
}
