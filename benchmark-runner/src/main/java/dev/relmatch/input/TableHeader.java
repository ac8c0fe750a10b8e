package dev.relmatch.input;

import com.google.common.base.CharMatcher;
import dev.relmatch.suite.JsonTree;
import dev.relmatch.suite.PairFields;
import dev.relmatch.suite.TextFile;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * The header of a CSV file or worksheet, which converts its rows to records.
 *
 * @param names the column names, without trailing empty ones
 */
record TableHeader(List<String> names) {
  static final String SEPARATORS = ",\t;|";

  /** The number of rows that are searched for the header. */
  static final int MAX_PREAMBLE_ROWS = 20;

  /** Returns the header that {@code cells} form, if one of them names a query column. */
  static Optional<TableHeader> parse(List<String> cells, PairFields fields) {
    List<String> names = normalizeNames(cells);
    // Name matching ignores punctuation, so a name such as "gold;pred" has to be excluded.
    CharMatcher separators = CharMatcher.anyOf(SEPARATORS);
    return names.stream()
            .anyMatch(name -> fields.isQueryField(name) && separators.matchesNoneOf(name))
        ? Optional.of(new TableHeader(names))
        : Optional.empty();
  }

  /** Describes the first pair field that has two columns. */
  Optional<String> describeDuplicateColumn(PairFields fields) {
    return names.stream()
        .filter(name -> fields.isPairField(name) && names.indexOf(name) != names.lastIndexOf(name))
        .findFirst()
        .map(name -> "the header has two columns named '" + name + "'");
  }

  /** Whether {@code cells} are neither blank nor a repeated header. */
  boolean isDataRow(List<String> cells) {
    List<String> values = normalizeNames(cells);
    return !values.isEmpty() && !values.equals(names);
  }

  /** Converts a row; missing trailing cells are empty. */
  ObjectNode convertRow(List<String> cells) {
    ObjectNode object = JsonTree.createObject();
    for (int column = 0; column < names.size(); column++) {
      if (!names.get(column).isEmpty()) {
        object.set(names.get(column), parseCell(column < cells.size() ? cells.get(column) : ""));
      }
    }
    return object;
  }

  /** Parses a cell that contains a JSON array, such as several golds; any other cell is text. */
  private static JsonNode parseCell(String cell) {
    try {
      return cell.startsWith("[\"") ? JsonTree.read(cell) : StringNode.valueOf(cell);
    } catch (JacksonException _) {
      return StringNode.valueOf(cell);
    }
  }

  private static List<String> normalizeNames(List<String> cells) {
    return cells.stream()
        .map(cell -> CharMatcher.whitespace().trimFrom(TextFile.stripByteOrderMark(cell)))
        .toList()
        .reversed()
        .stream()
        .dropWhile(String::isEmpty)
        .toList()
        .reversed();
  }
}
