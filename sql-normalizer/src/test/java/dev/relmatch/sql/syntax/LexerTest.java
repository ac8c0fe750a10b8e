package dev.relmatch.sql.syntax;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.sql.dialect.Dialects;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class LexerTest {
  @ParameterizedTest(name = "{0}: {1}")
  @CsvFileSource(resources = "tokens.txt", delimiterString = " ¦ ", quoteCharacter = '¬')
  void tokenizesPerDialect(String dialect, String sql, String expected) {
    String tokens =
        Lexer.tokenize(sql.replace('¶', '\n').replace('↵', '\r'), Dialects.named(dialect)).stream()
            .map(token ->
                token.kind() + (token.kind() == Token.Kind.ERROR ? "" : ":" + token.value()))
            .collect(joining(" "));

    assertThat(tokens.replace('\n', '¶')).isEqualTo(expected);
  }

  @Property(seed = "1", tries = 2000)
  void producesOrderedNonOverlappingTokens(
      @ForAll
          @StringLength(max = 12)
          @Chars({'\'', '"', '`', '[', '\\', '$', '/', '*', '!', '-', '.', 'e', 'x', 'u', '0', ' '})
          String sql) {
    for (String dialect : List.of("sqlite", "postgres", "mysql", "spark", "clickhouse", "ansi")) {
      int end = 0;
      for (Token token : Lexer.tokenize(sql, Dialects.named(dialect))) {
        assertThat(token.start()).isBetween(end, token.end() - 1);
        assertThat(token.text()).isEqualTo(sql.substring(token.start(), token.end()));
        end = token.end();
      }
    }
  }
}
