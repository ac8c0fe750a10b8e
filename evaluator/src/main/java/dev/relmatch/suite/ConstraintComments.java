package dev.relmatch.suite;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stores declared constraints as comments in DDL. A copy in a run directory or an exported suite is
 * then judged the same way, and still loads in an engine that rejects such statements.
 */
final class ConstraintComments {
  private static final String PREFIX = "-- relmatch constraint: ";
  private static final Pattern SECTION_HEADER = Pattern.compile("\\s*--\\s*db_id:\\s*(.*?)\\s*");

  private ConstraintComments() {}

  /** Appends those of the one-line {@code statements} that {@code ddl} does not have yet. */
  static String appendConstraints(String ddl, List<String> statements) {
    if (statements.isEmpty()) {
      return ddl;
    }
    Set<String> existing = readConstraints(ddl).lines().collect(Collectors.toSet());
    return ddl
        + statements.stream()
            .filter(statement -> !existing.contains(statement))
            .map(statement -> "\n" + PREFIX + statement)
            .collect(joining());
  }

  static String readConstraints(String ddl) {
    return !ddl.contains(PREFIX)
        ? ""
        : ddl.lines()
            .filter(line -> line.startsWith(PREFIX))
            .map(line -> line.substring(PREFIX.length()))
            .collect(joining("\n"));
  }

  /**
   * Blanks the lines of {@code sql} that a {@code -- db_id: NAME} header assigns to a database
   * other than {@code dbId}. A header without a name applies to all.
   */
  static String selectSection(String sql, @Nullable String dbId) {
    StringBuilder selected = new StringBuilder();
    boolean applies = true;
    for (String line : sql.lines().toList()) {
      Matcher header = SECTION_HEADER.matcher(line);
      if (header.matches()) {
        applies = header.group(1).isEmpty() || header.group(1).equals(dbId);
      }
      selected.append(applies ? line : "").append('\n');
    }
    return selected.toString();
  }
}
