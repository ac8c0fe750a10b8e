package dev.relmatch.suite;

import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.syntax.Lexer;
import dev.relmatch.sql.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Expands the gold notation of defog's sql-eval: semicolons separate alternative queries, {@code
 * {a, b}} in a select list stands for each non-empty subset of the columns, and {@code GROUP BY {}}
 * repeats that subset.
 */
final class GoldAlternatives {
  private static final int MAX_CHOICES = 8;

  private GoldAlternatives() {}

  /** Returns the queries that {@code gold} stands for, or {@code gold} itself for plain SQL. */
  static List<String> expand(String gold, Dialect dialect) {
    int semicolonIndex = gold.indexOf(';');
    if (gold.indexOf('{') < 0 && (semicolonIndex < 0 || semicolonIndex == gold.length() - 1)) {
      return List.of(gold);
    }
    List<List<Token>> statements = splitTokens(Lexer.tokenize(gold, dialect), ";");
    if (statements.isEmpty() || !statements.stream().allMatch(GoldAlternatives::isQuery)) {
      return List.of(gold);
    }
    List<String> queries =
        statements.stream().flatMap(tokens -> expandChoices(gold, tokens).stream()).toList();
    return queries.size() == 1 ? List.of(gold) : queries;
  }

  private static List<String> expandChoices(String sql, List<Token> tokens) {
    int open = findSymbol(tokens, "{", 1);
    int close = findSymbol(tokens, "}", open);
    List<Token> content = tokens.subList(Math.min(open + 1, close), close);
    List<List<Token>> choices = splitTokens(content, ",");
    // A colon marks a map literal or a query parameter.
    if (close == tokens.size()
        || choices.size() < 2
        || Stream.of("select", "distinct", ",").noneMatch(tokens.get(open - 1)::is)
        || content.stream().anyMatch(token -> token.is(":"))) {
      return List.of(getText(sql, tokens));
    } else if (choices.size() > MAX_CHOICES) {
      throw new InputException(
          "the gold has %s column choices in braces, and the maximum is %s"
              .formatted(choices.size(), MAX_CHOICES));
    }
    String prefix = sql.substring(tokens.getFirst().start(), tokens.get(open).start());
    List<String> queries = new ArrayList<>();
    for (int subset = 1; subset < 1 << choices.size(); subset++) {
      var columns = new StringJoiner(", ");
      for (int i = 0; i < choices.size(); i++) {
        if ((subset >> i & 1) == 1) {
          columns.add(getText(sql, choices.get(i)));
        }
      }
      var query = new StringBuilder(prefix).append(columns);
      int offset = tokens.get(close).end();
      for (int i = close + 1; i + 1 < tokens.size(); i++) {
        if (tokens.get(i).is("{") && tokens.get(i + 1).is("}")) {
          query.append(sql, offset, tokens.get(i).start()).append(columns);
          offset = tokens.get(i + 1).end();
        }
      }
      queries.add(query.append(sql, offset, tokens.getLast().end()).toString());
    }
    return List.copyOf(queries);
  }

  /** Splits at each {@code separator} outside parentheses, omitting empty parts. */
  private static List<List<Token>> splitTokens(List<Token> tokens, String separator) {
    List<List<Token>> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      depth += tokens.get(i).is("(") ? 1 : tokens.get(i).is(")") ? -1 : 0;
      if (depth == 0 && tokens.get(i).is(separator)) {
        parts.add(tokens.subList(start, i));
        start = i + 1;
      }
    }
    parts.add(tokens.subList(start, tokens.size()));
    parts.removeIf(List::isEmpty);
    return parts;
  }

  /** Returns the index of {@code symbol} from {@code start}, or the token count if it is absent. */
  private static int findSymbol(List<Token> tokens, String symbol, int start) {
    int index = start;
    while (index < tokens.size() && !tokens.get(index).is(symbol)) {
      index++;
    }
    return index;
  }

  private static boolean isQuery(List<Token> tokens) {
    return Stream.of("select", "with", "(").anyMatch(tokens.getFirst()::is);
  }

  private static String getText(String sql, List<Token> tokens) {
    return sql.substring(tokens.getFirst().start(), tokens.getLast().end());
  }
}
