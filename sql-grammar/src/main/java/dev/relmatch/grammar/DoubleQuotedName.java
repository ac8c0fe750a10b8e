package dev.relmatch.grammar;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * An unqualified {@code "name"} in an expression. SQLite treats it as a string literal unless it
 * resolves to a column.
 */
public final class DoubleQuotedName extends SqlIdentifier {
  DoubleQuotedName(String name, SqlParserPos position) {
    super(List.of(name), null, position, List.of(position));
  }

  /** Returns false, although Calcite represents a star as the empty name. */
  @Override
  public boolean isStar() {
    return false;
  }
}
