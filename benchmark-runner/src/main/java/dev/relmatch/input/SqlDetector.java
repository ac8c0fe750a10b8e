package dev.relmatch.input;

import java.util.regex.Pattern;

/** Recognizes text that starts as a query, for format detection and ambiguity checks. */
final class SqlDetector {
  private static final Pattern QUERY_PREFIX =
      Pattern.compile("(?i)[\\s(]*+(select\\b|with\\s++(recursive\\s++)?\\S++\\s*+(as\\b|\\())");

  private SqlDetector() {}

  static boolean startsWithQuery(String text) {
    return QUERY_PREFIX.matcher(text).lookingAt();
  }
}
