package dev.relmatch.sql.syntax;

/**
 * A range of a query's text, including both ends. Lines and columns count from 1; a line ends at a
 * line feed, and a column is a UTF-16 code unit.
 */
public record TextRange(int line, int column, int endLine, int endColumn) {
  /** Returns the smallest range that contains this one and {@code other}. */
  public TextRange span(TextRange other) {
    TextRange first =
        line < other.line || (line == other.line && column < other.column) ? this : other;
    TextRange last =
        endLine > other.endLine || (endLine == other.endLine && endColumn > other.endColumn)
            ? this
            : other;
    return new TextRange(first.line, first.column, last.endLine, last.endColumn);
  }
}
