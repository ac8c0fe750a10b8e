package dev.relmatch.sql.syntax;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.relmatch.grammar.SqlGrammarConstants;
import dev.relmatch.grammar.Syntax;
import dev.relmatch.grammar.SyntaxFeature;
import dev.relmatch.grammar.TokenManager;
import dev.relmatch.sql.syntax.Token.Kind;
import java.util.List;
import java.util.Set;

/** Adapts the lexer's tokens to the generated parser, assigning the dialect's token kinds. */
final class TokenStreamAdapter implements TokenManager {
  /** Bounds the cost of arbitrary-precision arithmetic on numeric literals. */
  private static final int MAX_NUMBER_LENGTH = 1000;

  private static final Set<String> STRING_PREFIXES = Set.of("b", "n", "r");
  private static final Set<String> NUMBER_SUFFIXES = Set.of("bd", "d", "f", "l", "s", "y");

  private final String sql;
  private final List<Token> tokens;
  private final Syntax syntax;
  private int index;
  private int line = 1;
  private int lineStart;
  private int nextNewlineOffset;

  TokenStreamAdapter(String sql, List<Token> tokens, Syntax syntax) {
    this.sql = sql;
    this.tokens = tokens;
    this.syntax = syntax;
    nextNewlineOffset = sql.indexOf('\n');
  }

  @Override
  public dev.relmatch.grammar.Token getNextToken() {
    if (index == tokens.size()) {
      int column = advanceToOffset(tokens.isEmpty() ? 0 : tokens.get(index - 1).end());
      return new dev.relmatch.grammar.Token(SqlGrammarConstants.EOF, "", "")
          .setPosition(line, column, line, column);
    }
    Token token = tokens.get(index);
    int beginColumn = advanceToOffset(token.start());
    int beginLine = line;
    int endColumn = advanceToOffset(token.end() - 1);
    dev.relmatch.grammar.Token converted =
        convertToken(token).setOffsets(token.start(), token.end());
    index++;
    return converted.setPosition(beginLine, beginColumn, line, endColumn);
  }

  /** Advances {@code line} to the one containing {@code offset} and returns the 1-based column. */
  private int advanceToOffset(int offset) {
    while (nextNewlineOffset >= 0 && nextNewlineOffset < offset) {
      line++;
      lineStart = nextNewlineOffset + 1;
      nextNewlineOffset = sql.indexOf('\n', lineStart);
    }
    return offset - lineStart + 1;
  }

  private dev.relmatch.grammar.Token convertToken(Token token) {
    return switch (token.kind()) {
      case WORD -> convertWord(token);
      case SYMBOL -> syntax.createToken(token.text(), true);
      case QUOTED_NAME -> createToken(SqlGrammarConstants.QUOTED_IDENTIFIER, token);
      case STRING ->
          createToken(
              continuesString(token) ? SqlGrammarConstants.UNREADABLE : SqlGrammarConstants.STRING,
              token);
      case BLOB -> createToken(SqlGrammarConstants.BLOB, token);
      case PARAMETER -> syntax.createParameterToken(token.text());
      case NUMBER ->
          token.text().length() <= MAX_NUMBER_LENGTH
              ? createToken(SqlGrammarConstants.NUMBER, token)
              : createToken(SqlGrammarConstants.UNREADABLE, token);
      case DIRECTIVE, ERROR -> createToken(SqlGrammarConstants.UNREADABLE, token);
    };
  }

  /** Versions of Spark disagree on whether {@code 'a''b'} contains a quote. */
  private boolean continuesString(Token string) {
    return string.start() > 0
        && sql.charAt(string.start() - 1) == string.text().charAt(0)
        && tokens.get(index - 1).kind() == Kind.STRING;
  }

  private dev.relmatch.grammar.Token convertWord(Token token) {
    if (syntax.isIllegalName(token.text())
        || (syntax.hasFeature(SyntaxFeature.EXTENDED_QUOTES_AND_COMMENTS)
            && (token.text().startsWith("$") || !CharMatcher.ascii().matchesAllOf(token.text())))) {
      return createToken(SqlGrammarConstants.UNREADABLE, token);
    }
    if ((index > 0 && tokens.get(index - 1).is(".")) || isQualifier(token)) {
      return createToken(SqlGrammarConstants.IDENTIFIER, token);
    }
    // Parsed as an identifier, such a literal would cause a false unknown-column error.
    return prefixesString(token) || isAffixedNumber(token.text())
        ? createToken(SqlGrammarConstants.UNREADABLE, token)
        : syntax.createToken(token.text(), false);
  }

  private boolean isQualifier(Token word) {
    return syntax.hasFeature(SyntaxFeature.RESERVED_QUALIFIERS)
        && index + 2 < tokens.size()
        && tokens.get(index + 1).is(".")
        && tokens.get(index + 2).kind() == Kind.WORD
        && tokens.get(index + 2).start() == word.end() + 1;
  }

  /** Whether this is the start of {@code b'01'} or {@code _utf8 'text'}. */
  private boolean prefixesString(Token word) {
    if (index + 1 == tokens.size() || tokens.get(index + 1).kind() != Kind.STRING) {
      return false;
    }
    boolean adjacent = tokens.get(index + 1).start() == word.end();
    return syntax.hasFeature(SyntaxFeature.STRING_PREFIXES)
        && (word.text().startsWith("_")
            || (adjacent && STRING_PREFIXES.contains(Ascii.toLowerCase(word.text()))));
  }

  /** Whether this is {@code 0b01} or {@code 10L}, where a name may start with a digit. */
  private static boolean isAffixedNumber(String word) {
    int digitCount = 0;
    while (digitCount < word.length()
        && word.charAt(digitCount) >= '0'
        && word.charAt(digitCount) <= '9') {
      digitCount++;
    }
    return digitCount > 0
        && (word.startsWith("0b")
            || NUMBER_SUFFIXES.contains(Ascii.toLowerCase(word.substring(digitCount))));
  }

  private static dev.relmatch.grammar.Token createToken(int kind, Token token) {
    return new dev.relmatch.grammar.Token(kind, token.text(), token.value());
  }
}
