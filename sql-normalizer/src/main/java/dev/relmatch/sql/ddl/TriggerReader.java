package dev.relmatch.sql.ddl;

import com.google.common.base.Ascii;
import dev.relmatch.sql.dialect.DdlTrait;
import dev.relmatch.sql.schema.UnmodelledDdl.InsertEffect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads triggers and rules, and finds the queries for which they may invalidate a witness. */
final class TriggerReader {
  private static final Pattern REJECTION =
      SqlPatterns.compile(
          "\\b(raise(?!\\s+(notice|warning|info|log|debug)\\b)|signal|resignal|assert|strict|call"
              + "|new\\s*:?=|into\\s+new)\\b|\\blanguage\\s+'?(?!plpgsql|sql)\\w");
  private static final Pattern SKIPPED_ROW = SqlPatterns.compile("\\breturn\\s+(?!new\\b)");
  private static final String WRITE =
      "\\b(into|update(\\s+or\\s+\\w+)?|delete\\s+from|truncate(\\s+table)?)\\s+(only\\s+)?"
          + "([\\w\"`]+\\.)?[\"`\\[]?";

  /** Matches a star that expands to columns, and joins on unnamed columns. */
  private static final String IMPLICIT_COLUMNS =
      "(\\b(select|distinct|all)|[,.])\\s*\\*|\\bnatural\\b";

  /**
   * A trigger or rule that fires on INSERT.
   *
   * @param body what follows the table's name
   */
  private record Trigger(
      TableDefinition table,
      String name,
      boolean before,
      TokenCursor body,
      TokenCursor statement) {}

  private record TriggerKey(TableDefinition table, String name) {}

  private final DdlCatalog catalog;
  private final Map<TriggerKey, Trigger> triggers = new LinkedHashMap<>();

  TriggerReader(DdlCatalog catalog) {
    this.catalog = catalog;
  }

  /** Reads CREATE TRIGGER from its name onwards. */
  void readTrigger(TokenCursor cursor) {
    String name = cursor.readUnqualifiedName();
    TokenCursor events = cursor.readUntil(Set.of("ON"));
    cursor.expect("ON");
    if (events.containsSequence("INSERT")) {
      addTrigger(name, !events.isAt("AFTER"), cursor);
    }
  }

  /** Reads CREATE RULE from its name onwards. */
  void readRule(TokenCursor cursor) {
    String name = cursor.readUnqualifiedName();
    cursor.expect("AS", "ON");
    if (cursor.accept("SELECT", "TO")) {
      catalog.markOpaque(catalog.readExistingRelation(cursor), "a rule replaces its rows");
    } else if (cursor.accept("INSERT", "TO")) {
      addTrigger(name, false, cursor);
    } else {
      cursor.expectAny("UPDATE", "DELETE");
    }
  }

  private void addTrigger(String name, boolean before, TokenCursor cursor) {
    TableDefinition table = catalog.findRelation(cursor.readPath());
    if (table != null) {
      triggers.put(
          new TriggerKey(table, Ascii.toLowerCase(name)),
          new Trigger(table, name, before, cursor.copy(), catalog.getStatement()));
    }
  }

  /** Reads DROP TRIGGER or DROP RULE from the name onwards. */
  void readDrop(TokenCursor cursor) {
    String name = Ascii.toLowerCase(cursor.readUnqualifiedName());
    TableDefinition table = cursor.accept("ON") ? catalog.findRelation(cursor.readPath()) : null;
    triggers
        .keySet()
        .removeIf(key -> key.name().equals(name) && (table == null || table.equals(key.table())));
  }

  List<InsertEffect> buildInsertEffects() {
    List<InsertEffect> effects = new ArrayList<>();
    for (Trigger trigger : triggers.values()) {
      TableDefinition table = trigger.table();
      String regex =
          table.isTable() && catalog.relations.contains(table) ? findAffectedSql(trigger) : null;
      if (regex != null) {
        String reason = "the trigger or rule " + trigger.name() + " may reject or change rows";
        effects.add(
            new InsertEffect(catalog.getUniqueName(table), SqlPatterns.compile(regex), reason));
        catalog.addWarning(
            trigger.statement(), table + ": witnesses are limited, because " + reason);
      }
    }
    return effects;
  }

  /** Returns a regular expression for the SQL that {@code trigger} affects, or null for none. */
  private @Nullable String findAffectedSql(Trigger trigger) {
    TokenCursor body = trigger.body().copy();
    boolean callsFunction =
        catalog.ddlDialect.has(DdlTrait.TRIGGER_FUNCTIONS) && body.seek("EXECUTE");
    if (callsFunction) {
      body.next();
      if (!catalog.routines.getNames().contains(Ascii.toLowerCase(body.readUnqualifiedName()))) {
        return SqlPatterns.ANY_SQL;
      }
    }
    String code = catalog.routines.expandCalls(trigger.body().getText());
    if (REJECTION.matcher(code).find()
        || RoutineReader.hasDynamicSql(code)
        || trigger.body().containsSequence("INSTEAD")
        || (callsFunction && trigger.before() && SKIPPED_ROW.matcher(code).find())) {
      return SqlPatterns.ANY_SQL;
    }
    List<String> writtenNames = new ArrayList<>();
    Set<String> words = SqlPatterns.findWords(code);
    for (TableDefinition table : catalog.relations) {
      boolean isOwnTable = table.equals(trigger.table());
      String name = table.getUnqualifiedName();
      if (!isOwnTable
          && !(SqlPatterns.containsName(words, name)
              && contains(code, WRITE + Pattern.quote(name) + "(?!\\w)"))) {
        continue;
      }
      if (contains(
          code,
          "\\b(into|delete\\s+from)\\s+[\\w\"`.\\[]*?" + SqlPatterns.matchNames(List.of(name)))) {
        if (isOwnTable || table.constraints.stream().anyMatch(TriggerReader::mayRejectNewRow)) {
          return SqlPatterns.ANY_SQL;
        }
        writtenNames.add(name);
      }
      for (ColumnDefinition column : table.columns) {
        if (isAssigned(column, code)) {
          if (table.constraints.stream()
                  .anyMatch(constraint -> catalog.referencesColumn(constraint, column))
              || table.columns.stream().anyMatch(other -> other.generated != null)) {
            return SqlPatterns.ANY_SQL;
          }
          writtenNames.add(column.name);
        }
      }
    }
    return writtenNames.isEmpty() ? null : matchReads(writtenNames);
  }

  private static boolean mayRejectNewRow(TableDefinition.TableConstraint constraint) {
    return !(constraint instanceof TableDefinition.UniqueConstraint key && key.primary());
  }

  private static boolean isAssigned(ColumnDefinition column, String code) {
    return contains(
        code,
        "(\\b(set|begin|then|else|loop)\\s|[,;\\n])\\s*(new\\s*\\.\\s*)?[\"`\\[]?"
            + Pattern.quote(column.name)
            + "[\"`\\]]?\\s*:?=");
  }

  /** Matches SQL that may read one of {@code names}, directly or through a view. */
  private String matchReads(List<String> names) {
    List<String> readNames = new ArrayList<>(names);
    for (TableDefinition view : catalog.relations) {
      if (view.query != null
          && contains(view.query, IMPLICIT_COLUMNS + "|" + SqlPatterns.matchNames(readNames))) {
        readNames.add(view.getUnqualifiedName());
      }
    }
    return IMPLICIT_COLUMNS + "|" + SqlPatterns.matchNames(readNames);
  }

  private static boolean contains(String code, String regex) {
    return SqlPatterns.compile(regex).matcher(code).find();
  }
}
