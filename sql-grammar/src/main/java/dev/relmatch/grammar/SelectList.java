package dev.relmatch.grammar;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The items of a SELECT with their text, by which some engines name unaliased columns. */
public final class SelectList extends SqlNodeList {
  private final List<CharSequence> sourceTexts;

  SelectList(List<SqlNode> items, List<CharSequence> sourceTexts, SqlParserPos position) {
    super(items, position);
    this.sourceTexts = sourceTexts;
  }

  /** Returns the source text of the item at {@code index}, including any alias. */
  public String getSourceText(int index) {
    return sourceTexts.get(index).toString();
  }
}
