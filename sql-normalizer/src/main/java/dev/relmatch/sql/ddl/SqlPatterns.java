package dev.relmatch.sql.ddl;

import com.google.common.base.Ascii;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Searches raw SQL or procedural code for words. Strings and comments count, so a search may find
 * too much, but does not miss a name in dynamic SQL.
 */
final class SqlPatterns {
  /** A regular expression that occurs in any text. */
  static final String ANY_SQL = "";

  private static final Pattern WORD = Pattern.compile("(?U)\\w+");

  private SqlPatterns() {}

  static Pattern compile(String regex) {
    return Pattern.compile("(?isU)" + regex);
  }

  /** Returns a regular expression for any of {@code names} as a whole word. */
  static String matchNames(Collection<String> names) {
    return names.isEmpty()
        ? "(?!)"
        : names.stream()
            .map(Pattern::quote)
            .collect(Collectors.joining("|", "(?<!\\w)(?:", ")(?!\\w)"));
  }

  /** Returns the words of {@code code}, in lower case. */
  static Set<String> findWords(String code) {
    Set<String> words = new LinkedHashSet<>();
    WORD.matcher(code).results().forEach(word -> words.add(Ascii.toLowerCase(word.group())));
    return words;
  }

  /** Whether {@code words}, a result of {@link #findWords}, has every word of {@code name}. */
  static boolean containsName(Set<String> words, String name) {
    return words.containsAll(findWords(name));
  }
}
