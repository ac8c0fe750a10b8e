package dev.relmatch.sql.ddl;

import com.google.common.base.Ascii;
import dev.relmatch.sql.schema.UnmodelledDdl.Redefinition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Records routines and operators, and bounds the effect of running procedural code, which is never
 * interpreted: each relation that its DDL names becomes opaque.
 */
final class RoutineReader {
  private static final Pattern DYNAMIC_SQL =
      SqlPatterns.compile("\\bexecute\\s+(?!function\\b|procedure\\b|on\\b|'[^']*'\\s*;)");

  /** A statement that may change a relation, up to its terminator. */
  private static final Pattern RELATION_DDL =
      SqlPatterns.compile(
          "\\b(?:alter|drop|rename|create(?!\\s+(?:index|type|domain|sequence|schema|role|user"
              + "|extension)\\b))\\s(?![^;]{0,200}\\bowner\\s+to\\b)[^;]*");

  private static final Pattern DEFINED_NAME =
      SqlPatterns.compile(
          "\\b(?:table|view|rename\\s+to)\\s+(?:if\\s+not\\s+exists\\s+)?(?:[\\w\"`]+\\.)?[\"`]?(\\w+)");

  private final DdlCatalog catalog;

  /** The text of the definitions of each routine, by its lower-case name. */
  private final Map<String, String> definitions = new HashMap<>();

  RoutineReader(DdlCatalog catalog) {
    this.catalog = catalog;
  }

  /** Reads a function, procedure or aggregate from its name onwards. */
  void readRoutine(TokenCursor cursor) {
    String name = Ascii.toLowerCase(cursor.readUnqualifiedName());
    definitions.merge(name, cursor.getText(), (earlier, later) -> earlier + ";" + later);
  }

  Set<String> getNames() {
    return definitions.keySet();
  }

  /** Reads CREATE OPERATOR from its name onwards. */
  void readOperator(TokenCursor cursor) {
    if (!cursor.isAt("CLASS") && !cursor.isAt("FAMILY")) {
      String symbol = cursor.readUntil(Set.of("(")).getText().replaceFirst(".*\\.", "").strip();
      catalog.redefinitions.add(
          new Redefinition(
              Pattern.compile(Pattern.quote(symbol)), "the schema defines the operator " + symbol));
      catalog.addWarning("queries with the operator " + symbol + " cannot be judged");
    }
  }

  /** Returns {@code code} followed by the definitions of the routines that it may reach. */
  String expandCalls(String code) {
    StringBuilder expanded = new StringBuilder();
    Set<String> visited = new HashSet<>();
    Deque<String> pending = new ArrayDeque<>(List.of(code));
    while (!pending.isEmpty()) {
      String next = pending.remove();
      expanded.append(next).append(';');
      for (String word : SqlPatterns.findWords(next)) {
        if (definitions.containsKey(word) && visited.add(word)) {
          pending.add(definitions.get(word));
        }
      }
    }
    return expanded.toString();
  }

  static boolean hasDynamicSql(String code) {
    return DYNAMIC_SQL.matcher(code).find();
  }

  /** Applies the possible effects of the routines that a query calls. */
  void applyCalls(TokenCursor query) {
    Set<String> words = SqlPatterns.findWords(query.getText());
    words.stream().filter(definitions::containsKey).forEach(this::applyCode);
    // PostGIS alters the table that these functions name.
    if (words.contains("addgeometrycolumn") || words.contains("dropgeometrycolumn")) {
      markNamedRelationsOpaque(words);
    }
  }

  /** Applies CALL from the procedure's name onwards. */
  void applyProcedureCall(TokenCursor cursor) {
    String name = Ascii.toLowerCase(cursor.readUnqualifiedName());
    if (definitions.containsKey(name)) {
      applyCode(name);
    } else {
      markAllRelationsOpaque();
    }
  }

  /** Applies the possible effects of running {@code code}. */
  void applyCode(String code) {
    String expanded = expandCalls(code);
    if (hasDynamicSql(expanded)) {
      markAllRelationsOpaque();
      return;
    }
    for (String ddl : RELATION_DDL.matcher(expanded).results().map(MatchResult::group).toList()) {
      markNamedRelationsOpaque(SqlPatterns.findWords(ddl));
      DEFINED_NAME.matcher(ddl).results().forEach(name -> catalog.addOpaqueName(name.group(1)));
    }
  }

  /** Marks each relation opaque whose name, index, type, check or schema is in {@code words}. */
  void markNamedRelationsOpaque(Set<String> words) {
    for (TableDefinition table : catalog.relations) {
      if (SqlPatterns.containsName(words, table.getUnqualifiedName())
          || (words.contains("schema")
              && table.path.stream().anyMatch(part -> SqlPatterns.containsName(words, part)))
          || table.columns.stream()
              .anyMatch(column ->
                  column.namedType != null
                      && SqlPatterns.containsName(words, column.namedType.name))
          || table.constraints.stream()
              .anyMatch(constraint -> words.contains(Ascii.toLowerCase(constraint.name())))) {
        markOpaque(table);
      }
    }
  }

  void markAllRelationsOpaque() {
    catalog.relations.forEach(this::markOpaque);
    catalog.allowAnyName();
  }

  private void markOpaque(TableDefinition table) {
    catalog.markOpaque(table, "\"" + catalog.getStatement().getExcerpt() + "\" may change it");
  }
}
