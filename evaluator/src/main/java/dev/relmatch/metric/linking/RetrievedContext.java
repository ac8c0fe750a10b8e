package dev.relmatch.metric.linking;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.relmatch.metric.Comparison;
import dev.relmatch.metric.Score;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.sql.schema.Table;
import dev.relmatch.sql.schema.View;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Matches a pair's retrieved names with the tables and columns that its gold references. A column
 * implies its table, and a table that is retrieved without any column implies all its columns.
 */
final class RetrievedContext {
  /**
   * A lower-case reference. An empty {@code table} matches any; an empty {@code column} is the
   * table itself.
   */
  private record ContextEntry(String table, String column) {}

  private static final CharMatcher QUOTES = CharMatcher.anyOf("`\"[]");

  private final Schema schema;
  private final Set<ContextEntry> retrievedEntries = new HashSet<>();
  private final Set<String> tablesWithColumns = new HashSet<>();
  private final Map<String, ContextEntry> requiredEntries = new LinkedHashMap<>();

  private RetrievedContext(Comparison comparison, List<String> retrieved) {
    schema = comparison.pair().schema();
    for (String name : retrieved) {
      ContextEntry entry = resolveName(name);
      retrievedEntries.add(entry);
      if (!entry.column.isEmpty()) {
        tablesWithColumns.add(entry.table);
      }
    }
    SchemaLinker.linkNames(comparison.gold().tokens(), schema)
        .resolved()
        .forEach(name -> requiredEntries.put(name, resolveName(name)));
  }

  /** Applies {@code scorer} if the pair has {@code retrieved}. */
  static Score scoreIfPresent(Comparison comparison, Function<RetrievedContext, Score> scorer) {
    List<String> retrieved = comparison.pair().retrieved();
    return retrieved == null
        ? Score.missing("The pair has no field 'retrieved'")
        : scorer.apply(new RetrievedContext(comparison, retrieved));
  }

  Score computePrecision() {
    if (requiredEntries.isEmpty()) {
      return Score.missing("The gold references no table");
    }
    Set<ContextEntry> relevantEntries = new HashSet<>();
    for (ContextEntry entry : requiredEntries.values()) {
      relevantEntries.add(entry);
      relevantEntries.add(new ContextEntry(entry.table, "*"));
      relevantEntries.add(new ContextEntry("", entry.column));
    }
    return Score.of(
        (double) Sets.intersection(retrievedEntries, relevantEntries).size()
            / Math.max(1, retrievedEntries.size()));
  }

  Score computeRecall() {
    Set<String> missingNames =
        Maps.filterValues(requiredEntries, entry -> !isRetrieved(entry)).keySet();
    List<String> notes = new ArrayList<>();
    SchemaLinkingMetric.addNote("not retrieved:", missingNames, notes);
    return Score.of(1 - (double) missingNames.size() / Math.max(1, requiredEntries.size()))
        .withNote(String.join("", notes));
  }

  private boolean isRetrieved(ContextEntry entry) {
    if (entry.column.isEmpty()) {
      return retrievedEntries.contains(entry) || tablesWithColumns.contains(entry.table);
    }
    return retrievedEntries.contains(entry)
        || retrievedEntries.contains(new ContextEntry("", entry.column))
        || retrievedEntries.contains(new ContextEntry(entry.table, "*"))
        || (retrievedEntries.contains(new ContextEntry(entry.table, ""))
            && !tablesWithColumns.contains(entry.table));
  }

  private ContextEntry resolveName(String name) {
    List<String> path = Splitter.on('.').trimResults().splitToList(QUOTES.removeFrom(name));
    Optional<String> qualifier = findTableName(path.subList(0, path.size() - 1));
    if (qualifier.isPresent()) {
      return new ContextEntry(qualifier.get(), Ascii.toLowerCase(path.getLast()));
    }
    return findTableName(path)
        .map(table -> new ContextEntry(table, ""))
        .orElseGet(() -> new ContextEntry("", Ascii.toLowerCase(String.join(".", path))));
  }

  private Optional<String> findTableName(List<String> path) {
    if (path.isEmpty()) {
      return Optional.empty();
    }
    return schema
        .table(path)
        .map(Table::name)
        .or(() -> schema.view(path).map(View::name))
        .map(Ascii::toLowerCase);
  }
}
