package dev.relmatch.grammar;

/** A token of the generated parser. Replaces JavaCC's class, which fixes its name and fields. */
public final class Token {
  int kind;
  String image = "";
  String value = "";
  WordDefinition word = WordDefinition.DEFAULT;
  int start;
  int end;
  int beginLine = 1;
  int beginColumn = 1;
  int endLine = 1;
  int endColumn = 1;
  Token next;

  Token() {}

  /**
   * Creates a dialect-independent token; {@link Syntax#createToken} creates the others.
   *
   * @param kind one of {@link SqlGrammarConstants}
   * @param value the image without quotes and escapes
   */
  public Token(int kind, String image, String value) {
    this.kind = kind;
    this.image = image;
    this.value = value;
  }

  /** Sets the character offsets: {@code start} is inclusive and {@code end} exclusive. */
  public Token setOffsets(int start, int end) {
    this.start = start;
    this.end = end;
    return this;
  }

  /** Sets the source position. Lines and columns are 1-based, and the end is inclusive. */
  public Token setPosition(int beginLine, int beginColumn, int endLine, int endColumn) {
    this.beginLine = beginLine;
    this.beginColumn = beginColumn;
    this.endLine = endLine;
    this.endColumn = endColumn;
    return this;
  }

  /** Returns the offset of the first character; undefined at end of input. */
  public int getStart() {
    return start;
  }

  public int getKind() {
    return kind;
  }

  /** Whether this is a keyword or an unquoted name. */
  boolean isWord() {
    return kind == SqlGrammarConstants.IDENTIFIER || kind > SqlGrammarConstants.STAR;
  }
}
