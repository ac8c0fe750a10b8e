package dev.relmatch.metric.leaderboard;

import com.google.common.base.Ascii;
import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.syntax.Lexer;
import dev.relmatch.sql.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The text preprocessing that Spider's evaluator applies before parsing or executing a query. */
final class SpiderPreprocessor {
  /** The prefix of every string literal token. */
  static final String QUOTE = "\"";

  private static final String SINGLE_CHARACTER_TOKENS = "()[]{}<>;,!?@#$%&*";
  private static final Pattern CURRENT_YEAR_PATTERN =
      Pattern.compile("(?i)year\\s*\\(\\s*curdate\\s*\\(\\s*\\)\\s*\\)\\s*");

  private SpiderPreprocessor() {}

  /**
   * Replaces the literal placeholder {@code value} of early systems with 1, also inside
   * identifiers.
   */
  static String replacePlaceholders(String pred) {
    return pred.replace("value", "1");
  }

  static String prepareForExecution(String sql, Dialect dialect, boolean keepsDistinct) {
    String text = sql.replace("> =", ">=").replace("< =", "<=").replace("! =", "!=");
    String lowerCase = Ascii.toLowerCase(text);
    if (lowerCase.contains("curdate")) {
      text = CURRENT_YEAR_PATTERN.matcher(text).replaceAll("2020");
    }
    boolean needsRewrite = lowerCase.contains("distinct") || text.indexOf(';') >= 0;
    return needsRewrite && !keepsDistinct ? stripDistinctFromFirstStatement(text, dialect) : text;
  }

  private static String stripDistinctFromFirstStatement(String sql, Dialect dialect) {
    StringBuilder output = new StringBuilder();
    int startIndex = 0;
    for (Token token : Lexer.tokenize(sql, dialect)) {
      if (token.is(";")) {
        return output.append(sql, startIndex, token.start()).toString();
      }
      if (token.is("distinct")) {
        output.append(sql, startIndex, token.start());
        startIndex = token.end();
      }
    }
    return output.append(sql, startIndex, sql.length()).toString();
  }

  /**
   * Tokenizes like the official script, which uses an English word tokenizer: {@code t.a} and
   * {@code a=1} are single tokens. Either quote character closes a string. Returns an empty list
   * for an unterminated string.
   */
  static List<String> tokenize(String sql) {
    String text = sql.replace('\'', '"');
    List<String> tokens = new ArrayList<>();
    StringBuilder token = new StringBuilder();
    int position = 0;
    while (position < text.length()) {
      char next = text.charAt(position++);
      if (next == '"') {
        int closingQuoteIndex = text.indexOf('"', position);
        if (closingQuoteIndex < 0) {
          return new ArrayList<>();
        }
        token.append(text, position - 1, closingQuoteIndex + 1);
        position = closingQuoteIndex + 1;
      } else if (Character.isWhitespace(next)) {
        flushToken(token, tokens);
      } else if (SINGLE_CHARACTER_TOKENS.indexOf(next) >= 0) {
        flushToken(token, tokens);
        tokens.add(String.valueOf(next));
      } else {
        token.append(Ascii.toLowerCase(next));
      }
    }
    flushToken(token, tokens);
    return tokens;
  }

  private static void flushToken(StringBuilder token, List<String> tokens) {
    int lastIndex = tokens.size() - 1;
    String text = token.toString();
    if (text.equals("=") && lastIndex >= 0 && "!<>".contains(tokens.get(lastIndex))) {
      tokens.set(lastIndex, tokens.get(lastIndex) + text);
    } else if (!text.isEmpty()) {
      tokens.add(text);
    }
    token.setLength(0);
  }
}
