package dev.relmatch.bench.conformance;

import dev.relmatch.bench.reference.ValueNotation;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One line of a case file.
 *
 * @param source a query, or its text after SELECT; each placeholder such as {@code $int} is a
 *     column of the case's argument table, and {@code $args} is that table
 * @param recording the engines' results; empty if they were not recorded yet
 */
public record ConformanceCase(String source, String recording) {
  static final String SEPARATOR = " => ";

  /** Matches a placeholder, whose domain is group 1, or a string literal, which has no group. */
  public static final Pattern PLACEHOLDER =
      Pattern.compile("'(?:[^']|'')*+'|(?<![\\w$])\\$([a-z]\\w*+)(?!\\$)");

  private static final String ARGUMENT_TABLE = "args";
  private static final Pattern QUERY_START =
      Pattern.compile("(?i)(SELECT|WITH|VALUES|TABLE|FROM)\\b");

  /**
   * Parses a line. A named argument's arrow in {@code line} must not have a space on both sides.
   */
  static ConformanceCase parse(String line) {
    String[] parts = line.strip().split(SEPARATOR, 2);
    return new ConformanceCase(parts[0], parts.length == 2 ? parts[1] : "");
  }

  String formatLine() {
    return recording.isEmpty() ? source : source + SEPARATOR + recording;
  }

  /** Returns the domains of the placeholders, in order. */
  public List<String> getDomains() {
    return PLACEHOLDER
        .matcher(source)
        .results()
        .map(match -> match.group(1))
        .filter(name -> name != null && !name.equals(ARGUMENT_TABLE))
        .toList();
  }

  /** Whether the case is an expression, which is evaluated separately on each row of arguments. */
  public boolean isExpression() {
    return !getDomains().isEmpty() && !source.contains("$" + ARGUMENT_TABLE);
  }

  /** Returns the non-NULL values of the one-column results on which all engines agree. */
  public List<Object> getRecordedValues() {
    return ValueNotation.splitAt(recording, ";").stream()
        .filter(result -> !result.isEmpty() && Recordings.hasRows(result))
        .flatMap(result -> Recordings.parseRows(result).stream())
        .filter(row -> row.size() == 1)
        .flatMap(row -> Stream.ofNullable(row.getFirst()))
        .toList();
  }

  String getArgumentTable() {
    return ARGUMENT_TABLE + "_" + String.join("_", getDomains());
  }

  /** Returns {@code source} with its placeholders replaced by column and table names. */
  String expandPlaceholders() {
    AtomicInteger columnCount = new AtomicInteger();
    return PLACEHOLDER
        .matcher(source)
        .replaceAll(match ->
            switch (match.group(1)) {
              case null -> "$0";
              case ARGUMENT_TABLE -> getArgumentTable();
              default -> "p" + columnCount.incrementAndGet();
            });
  }

  String toSql() {
    String text = expandPlaceholders();
    if (isExpression()) {
      return "SELECT " + text + " FROM " + getArgumentTable();
    }
    return QUERY_START.matcher(text).lookingAt()
            || text.matches("(?i)\\(+SELECT.*\\) (UNION|EXCEPT|INTERSECT) .*")
        ? text
        : "SELECT " + text;
  }
}
