package dev.relmatch.bench.differential;

import com.google.common.base.Ascii;
import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.syntax.Lexer;
import dev.relmatch.sql.syntax.Token;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Replaces one token of a query in any dialect with a similar one. */
public final class TokenMutator {
  private static final List<List<String>> SIMILAR_TOKENS =
      Stream.of(
              "=,<>,<,<=,>,>=",
              "+,-",
              "/,* 1.0 /,%",
              "and,or",
              "min,max",
              "sum,avg,count",
              "asc,desc",
              "left,right,inner",
              "distinct,",
              "not,",
              "union,except,intersect",
              "rank,dense_rank,row_number",
              "lag,lead",
              "rows,range",
              "floor,ceil,round",
              "lower,upper,trim",
              "coalesce,nullif,greatest,least",
              "year,month,day")
          .map(group -> List.of(group.split(",", -1)))
          .toList();

  private TokenMutator() {}

  /** Returns {@code sql} unchanged if it has no token with a replacement. */
  public static String mutateQuery(String sql, Dialect dialect, Random random) {
    List<Token> tokens =
        Lexer.tokenize(sql, dialect).stream()
            .filter(token -> !listReplacements(token).isEmpty())
            .toList();
    if (tokens.isEmpty()) {
      return sql;
    }
    Token token = tokens.get(random.nextInt(tokens.size()));
    List<String> replacements = listReplacements(token);
    return sql.substring(0, token.start())
        + replacements.get(random.nextInt(replacements.size()))
        + sql.substring(token.end());
  }

  private static List<String> listReplacements(Token token) {
    String text = token.text();
    Stream<String> replacements =
        switch (token.kind()) {
          case NUMBER ->
              text.matches("\\d{1,9}")
                  ? Stream.of(
                      Long.toString(Long.parseLong(text) + 1), text + ".0", "'" + text + "'")
                  : Stream.of(text + "0");
          case STRING ->
              Stream.of(
                  Ascii.toUpperCase(text), Ascii.toLowerCase(text), text.replaceFirst("'$", " '"));
          case WORD, SYMBOL ->
              SIMILAR_TOKENS.stream()
                  .filter(group -> group.contains(Ascii.toLowerCase(text)))
                  .flatMap(List::stream)
                  .filter(replacement -> !token.is(replacement));
          case QUOTED_NAME, BLOB, PARAMETER, DIRECTIVE, ERROR -> Stream.empty();
        };
    return replacements.filter(replacement -> !replacement.equals(text)).toList();
  }
}
