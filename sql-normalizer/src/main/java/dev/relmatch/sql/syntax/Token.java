package dev.relmatch.sql.syntax;

import com.google.common.base.Ascii;

/**
 * One token of SQL text.
 *
 * @param text exactly as written
 * @param value a string or name without its quotes and escapes, a blob's digits; otherwise the text
 * @param start the offset of the first character
 * @param end the offset after the last character
 */
public record Token(Kind kind, String text, String value, int start, int end) {
  /** The lexical category of a token. */
  public enum Kind {
    /** A keyword or an unquoted name. */
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    BLOB,
    /** A placeholder or variable, such as {@code ?1} or {@code @total}. */
    PARAMETER,
    /** An operator or punctuation. */
    SYMBOL,
    /** A MySQL executable comment; the value is the SQL inside. */
    DIRECTIVE,
    /** An unterminated quote, a malformed number or an invalid escape sequence. */
    ERROR
  }

  /** Whether this is the given unquoted word, in any case, or the given symbol. */
  public boolean is(String wordOrSymbol) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && Ascii.equalsIgnoreCase(text, wordOrSymbol);
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }
}
