package dev.relmatch.report;

import com.google.common.base.CharMatcher;
import dev.relmatch.text.TextSanitizer;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds GitHub Markdown within the size limit of a pull-request comment. User text appears only in
 * code spans and blocks, where it is not parsed as a link, an image, a mention or HTML.
 */
public final class Markdown implements Document {
  /** The last line of a document: a link definition, which renderers do not show. */
  static final String SIGNATURE_LINE = "[//]: # (" + ReportDetector.SIGNATURE + ")\n";

  /** GitHub rejects a comment of more than 65,536 characters. */
  private static final int MAX_LENGTH = 60_000;

  private static final int MAX_QUOTE_LENGTH = 200;
  private static final int MAX_SQL_LENGTH = 1200;
  private static final CharMatcher NUMERIC_CHARACTERS = CharMatcher.anyOf("0123456789.,%+-<>()[] ");

  private final StringBuilder text = new StringBuilder();
  private boolean truncated;

  @Override
  public String quote(String userText) {
    String code = TextSanitizer.escapeLine(TextSanitizer.truncate(userText, MAX_QUOTE_LENGTH));
    if (code.isBlank()) {
      return "";
    }
    String backticks = "`".repeat(getMaxBacktickRunLength(code) + 1);
    String padding = backticks.length() > 1 ? " " : "";
    return backticks + padding + code + padding + backticks;
  }

  @Override
  public void addHeading(String heading) {
    appendBlock((text.isEmpty() ? "## " : "### ") + heading);
  }

  @Override
  public void addParagraph(String paragraph) {
    appendBlock(paragraph);
  }

  @Override
  public void addWarning(String warning) {
    appendBlock("> **Warning:** " + warning);
  }

  @Override
  public void addTable(List<String> header, List<List<String>> rows) {
    List<String> delimiterRow = new ArrayList<>();
    for (int i = 0; i < header.size(); i++) {
      int column = i;
      boolean numeric =
          rows.stream().allMatch(row -> NUMERIC_CHARACTERS.matchesAllOf(row.get(column)));
      delimiterRow.add(numeric ? "--:" : "---");
    }
    List<String> lines = new ArrayList<>(List.of(formatRow(header), formatRow(delimiterRow)));
    rows.forEach(row -> lines.add(formatRow(row)));
    appendBlock(String.join("\n", lines));
  }

  /** Adds a collapsed {@code details} element with {@code title} as its summary. */
  void addCollapsedSection(String title, List<String> blocks) {
    appendBlock(
        "<details><summary>"
            + title
            + "</summary>\n\n"
            + String.join("\n\n", blocks)
            + "\n\n</details>");
  }

  /** Formats user-supplied {@code sql} as a fenced code block. */
  static String formatSqlBlock(String sql) {
    String code = TextSanitizer.escapeLines(TextSanitizer.truncate(sql.strip(), MAX_SQL_LENGTH));
    code = TextSanitizer.truncate(code, MAX_SQL_LENGTH);
    String fence = "`".repeat(Math.max(3, getMaxBacktickRunLength(code) + 1));
    return fence + "sql\n" + code + "\n" + fence;
  }

  /** Returns the number of characters that can be added before {@code MAX_LENGTH} is exceeded. */
  int getRemainingCapacity() {
    return MAX_LENGTH - text.length();
  }

  public String getText() {
    return text
        + (truncated ? "The rest is too long for a comment. The HTML report has it all.\n\n" : "")
        + SIGNATURE_LINE;
  }

  private void appendBlock(String block) {
    truncated |= block.length() > getRemainingCapacity();
    if (!truncated) {
      text.append(block).append("\n\n");
    }
  }

  private static String formatRow(List<String> cells) {
    var line = new StringBuilder("|");
    cells.forEach(cell -> line.append(' ').append(escapeCell(cell)).append(" |"));
    return line.toString();
  }

  /**
   * Escapes each pipe. Renderers disagree on a backslash before an escaped pipe, and marked ends
   * the cell there, so that backslash is written as a Unicode escape.
   */
  private static String escapeCell(String cell) {
    return cell.replace("\\|", "\\" + "u005C|").replace("|", "\\|");
  }

  private static int getMaxBacktickRunLength(String code) {
    int maxRunLength = 0;
    int runLength = 0;
    for (int i = 0; i < code.length(); i++) {
      runLength = code.charAt(i) == '`' ? runLength + 1 : 0;
      maxRunLength = Math.max(maxRunLength, runLength);
    }
    return maxRunLength;
  }
}
