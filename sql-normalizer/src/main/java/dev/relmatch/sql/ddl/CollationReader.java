package dev.relmatch.sql.ddl;

import com.google.common.base.Ascii;
import dev.relmatch.sql.schema.Column;

/** Reads collation clauses into the representation of {@link Column#collation}. */
final class CollationReader {
  private CollationReader() {}

  /** Consumes a collation name; returns the empty string for a binary collation. */
  static String readName(TokenCursor cursor) {
    String name = Ascii.toLowerCase(cursor.readUnqualifiedName());
    boolean isBinary =
        switch (name) {
          case "binary", "default", "utf8_binary", "utf8mb4_0900_bin" -> true;
          default -> name.endsWith("_nopad_bin");
        };
    return isBinary ? "" : name;
  }

  static boolean isAtClause(TokenCursor cursor) {
    return cursor.isAt("COLLATE") || cursor.isAt("CHARACTER", "SET") || cursor.isAt("CHARSET");
  }

  /** Consumes a COLLATE or CHARACTER SET clause. */
  static String readClause(TokenCursor cursor) {
    boolean explicit = cursor.accept("COLLATE");
    if (!explicit && !cursor.accept("CHARSET")) {
      cursor.expect("CHARACTER", "SET");
    }
    cursor.accept("=");
    String name = readName(cursor);
    return explicit || name.isEmpty() ? name : Column.DEFAULT_CI;
  }

  /**
   * Returns the collation that table or database {@code options} specify, else {@code fallback}.
   */
  static String readFromOptions(TokenCursor options, String fallback) {
    String collation = fallback;
    boolean explicit = false;
    while (!options.isAtEnd()) {
      if (options.isAt("COLLATE") || (!explicit && isAtClause(options))) {
        explicit = options.isAt("COLLATE");
        collation = readClause(options);
      } else {
        options.skip();
      }
    }
    return collation;
  }
}
