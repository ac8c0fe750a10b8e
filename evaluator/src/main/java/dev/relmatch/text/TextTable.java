package dev.relmatch.text;

import java.util.ArrayList;
import java.util.List;

/** A plain-text table. Numeric columns are right-aligned, and long cells are truncated. */
public final class TextTable {
  private static final int MAX_CELL_LENGTH = 120;

  private final List<List<String>> rows = new ArrayList<>();
  private final boolean hasHeader;

  /** Creates a table; an empty {@code header} omits the header row. */
  public TextTable(List<String> header) {
    hasHeader = !header.isEmpty();
    if (hasHeader) {
      addRow(header);
    }
  }

  public TextTable(String... header) {
    this(List.of(header));
  }

  public void addRow(String... cells) {
    addRow(List.of(cells));
  }

  public void addRow(List<String> cells) {
    List<String> row = new ArrayList<>();
    for (String cell : cells) {
      row.add(TextSanitizer.truncate(TextSanitizer.escapeLine(cell), MAX_CELL_LENGTH));
    }
    rows.add(row);
  }

  public boolean hasHeader() {
    return hasHeader;
  }

  /** The rows, with two spaces between columns. */
  public List<String> formatLines() {
    List<String> lines = new ArrayList<>();
    for (List<String> row : alignCells()) {
      lines.add(String.join("  ", row).stripTrailing());
    }
    return lines;
  }

  /** Returns the rows with a box-drawing border, as lines of equal width. */
  public List<String> formatWithBorder() {
    List<List<String>> aligned = alignCells();
    List<String> borders =
        aligned.getFirst().stream().map(cell -> "─".repeat(getDisplayWidth(cell))).toList();
    List<String> lines = new ArrayList<>();
    lines.add("┌─" + String.join("─┬─", borders) + "─┐");
    for (List<String> row : aligned) {
      lines.add("│ " + String.join(" │ ", row) + " │");
    }
    if (hasHeader && aligned.size() > 1) {
      lines.add(2, "├─" + String.join("─┼─", borders) + "─┤");
    }
    lines.add("└─" + String.join("─┴─", borders) + "─┘");
    return lines;
  }

  private List<List<String>> alignCells() {
    List<List<String>> aligned = new ArrayList<>();
    int columnCount = 0;
    for (List<String> row : rows) {
      aligned.add(new ArrayList<>());
      columnCount = Math.max(columnCount, row.size());
    }
    for (int column = 0; column < columnCount; column++) {
      int maxWidth = 0;
      boolean numeric = true;
      for (int row = 0; row < rows.size(); row++) {
        maxWidth = Math.max(maxWidth, getDisplayWidth(getCell(row, column)));
        numeric &= (row == 0 && hasHeader) || isNumeric(getCell(row, column));
      }
      for (int row = 0; row < rows.size(); row++) {
        String cell = getCell(row, column);
        String padding = " ".repeat(maxWidth - getDisplayWidth(cell));
        aligned.get(row).add(numeric ? padding + cell : cell + padding);
      }
    }
    return aligned;
  }

  private String getCell(int row, int column) {
    return column < rows.get(row).size() ? rows.get(row).get(column) : "";
  }

  private static boolean isNumeric(String cell) {
    for (int i = 0; i < cell.length(); i++) {
      if ("0123456789.,%+-<".indexOf(cell.charAt(i)) < 0) {
        return cell.equals("NULL");
      }
    }
    return true;
  }

  /**
   * Returns the terminal width of {@code text}: 2 per East Asian character or emoji, 0 per
   * combining mark.
   */
  static int getDisplayWidth(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      boolean wide =
          (c >= 0x2E80 && c <= 0xD7A3)
              || (c >= 0xF900 && c <= 0xFAFF)
              || (c >= 0xFF01 && c <= 0xFF60)
              || (c >= 0x1F300 && c <= 0x3FFFD);
      width += Character.getType(c) == Character.NON_SPACING_MARK ? 0 : wide ? 2 : 1;
    }
    return width;
  }
}
