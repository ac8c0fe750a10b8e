package dev.relmatch.exec.sqlite;

import com.google.common.base.Ascii;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.print.IdentifierQuoter;
import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.DateCheck;
import dev.relmatch.sql.schema.Key;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.sql.schema.Table;
import dev.relmatch.sql.schema.View;
import dev.relmatch.sql.syntax.Lexer;
import dev.relmatch.sql.syntax.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * The statements that create each table and view of a SQLite schema. The original DDL is used where
 * possible, so that row order and indexes match a database on which a user replays a witness.
 */
final class SqliteDefinitions {
  /** The number of leading characters to tokenize; enough for the names in typical DDL. */
  private static final int MAX_PREFIX_LENGTH = 400;

  private final Schema schema;
  private final Map<String, List<String>> statementsByRelation = new HashMap<>();
  private final boolean hasMigrations;

  SqliteDefinitions(Schema schema) {
    this.schema = schema;
    boolean foundMigration = false;
    for (String statement : schema.statements()) {
      String relationName = parseRelationName(statement);
      foundMigration |= relationName.isEmpty();
      statementsByRelation.computeIfAbsent(relationName, _ -> new ArrayList<>(1)).add(statement);
    }
    hasMigrations = foundMigration;
  }

  /** The table or view that a CREATE statement defines or indexes; empty for other statements. */
  private static String parseRelationName(String statement) {
    String prefix = statement.substring(0, Math.min(MAX_PREFIX_LENGTH, statement.length()));
    List<Token> tokens = Lexer.tokenize(prefix, Dialects.SQLITE);
    if (tokens.isEmpty() || !tokens.getFirst().is("CREATE")) {
      return "";
    }
    for (int index = 1; index < tokens.size() - 1; index++) {
      if (tokens.get(index).is("(") || tokens.get(index).is("AS")) {
        return Ascii.toLowerCase(tokens.get(index - 1).value());
      }
    }
    return "";
  }

  /** All statements, in order, if some modify objects that others created; otherwise empty. */
  List<String> getMigrationStatements() {
    return hasMigrations ? schema.statements() : List.of();
  }

  /** Whether the schema has a table or view of this name. */
  boolean hasRelation(String name) {
    return schema.table(name).isPresent() || schema.view(name).isPresent();
  }

  /**
   * The original statements for the lower-case {@code name}; empty if the schema has migrations.
   */
  List<String> getOriginalStatements(String name) {
    return hasMigrations ? List.of() : statementsByRelation.getOrDefault(name, List.of());
  }

  /** Generates a statement from the parsed schema, for DDL that SQLite rejects. */
  String generateCreateStatement(String name) {
    return schema
        .table(name)
        .map(SqliteDefinitions::formatCreateTable)
        .orElseGet(() -> formatCreateView(schema.view(name).orElseThrow()));
  }

  /** The query of a view; empty for a table. */
  String getViewQuery(String name) {
    return schema.view(name).map(View::sql).orElse("");
  }

  private static String formatCreateView(View view) {
    StringJoiner columns = new StringJoiner(", ", " (", ")").setEmptyValue("");
    view.columns().forEach(column -> columns.add(quoteIdentifier(column)));
    return "CREATE VIEW " + quoteIdentifier(view.name()) + columns + " AS " + view.sql();
  }

  private static String formatCreateTable(Table table) {
    StringJoiner items =
        new StringJoiner(", ", "CREATE TABLE " + quoteIdentifier(table.name()) + " (", ")");
    for (Column column : table.columns()) {
      items.add(
          quoteIdentifier(column.name())
              + (column.declaredType().isEmpty()
                  ? ""
                  : " " + quoteIdentifier(column.declaredType()))
              + (column.collation().isEmpty()
                  ? ""
                  : " COLLATE " + quoteIdentifier(column.collation()))
              + (column.generated() == null ? "" : " AS (" + column.generated() + ")"));
    }
    for (Key key : table.keys()) {
      StringJoiner columns =
          new StringJoiner(", ", key.primary() ? "PRIMARY KEY (" : "UNIQUE (", ")");
      key.columns()
          .forEach(position -> columns.add(quoteIdentifier(table.columns().get(position).name())));
      items.add(columns.toString());
    }
    table.checks().stream()
        .filter(check -> DateCheck.parse(table, check).isEmpty())
        .forEach(check -> items.add("CHECK (" + check + ")"));
    if (!table.otherConstraints().isEmpty()) {
      // A constraint that could not be translated cannot be verified, so reject every row.
      items.add("CHECK (0)");
    }
    return items.toString();
  }

  static String quoteIdentifier(String name) {
    return IdentifierQuoter.quote(name, Dialects.SQLITE);
  }
}
