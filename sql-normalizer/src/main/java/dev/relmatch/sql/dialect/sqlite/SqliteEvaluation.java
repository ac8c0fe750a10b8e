package dev.relmatch.sql.dialect.sqlite;

import dev.relmatch.sql.dialect.Evaluation;
import dev.relmatch.sql.value.TextComparator;

/** SQLite's collations. The embedded engine computes its operators and stores its rows. */
final class SqliteEvaluation implements Evaluation {
  @Override
  public TextComparator getCollation(String name) {
    return switch (name) {
      case "nocase" -> TextComparator.ASCII_NOCASE;
      case "rtrim" -> TextComparator.RTRIM;
      default -> TextComparator.BINARY;
    };
  }
}
