package dev.relmatch.cli;

import dev.relmatch.text.TextSanitizer;
import dev.relmatch.text.TextTable;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Prints human-readable output. All text is sanitized by {@link TextSanitizer}, so user input
 * cannot inject escape sequences.
 */
public final class Terminal {
  /** The ANSI style of a line, applied if the terminal supports colors. */
  public enum Style {
    HEADING("1"),
    SUCCESS("1;32"),
    ERROR("1;31"),
    WARNING("1;33"),
    FAINT("2");

    private final String code;

    Style(String code) {
      this.code = code;
    }
  }

  private static final int MAX_WARNINGS = 5;

  private final PrintWriter out;
  private final boolean useColors = isInteractive();

  private Terminal(PrintWriter out) {
    this.out = out;
  }

  /** A command's standard output. */
  public static Terminal forStdout(CommandSpec command) {
    return new Terminal(command.commandLine().getOut());
  }

  /** A command's standard error. */
  public static Terminal forStderr(CommandSpec command) {
    return new Terminal(command.commandLine().getErr());
  }

  public void printBlankLine() {
    out.println();
  }

  /** Prints text, which may have several lines. */
  public void print(String text) {
    out.println(TextSanitizer.escapeLines(text));
  }

  public void print(Style style, String text) {
    String sanitized = TextSanitizer.escapeLines(text);
    out.println(useColors ? "\u001B[" + style.code + "m" + sanitized + "\u001B[0m" : sanitized);
  }

  /** Prints a table, indented, with a faint header. */
  public void print(TextTable table) {
    boolean isHeader = table.hasHeader();
    for (String line : table.formatLines()) {
      if (isHeader) {
        print(Style.FAINT, "  " + line);
      } else {
        print("  " + line);
      }
      isHeader = false;
    }
  }

  public void flush() {
    out.flush();
  }

  /** Prints a non-fatal warning. */
  public void warn(String text) {
    print("Warning: " + text);
  }

  /** Prints the first {@code MAX_WARNINGS} of {@code warnings}. */
  public void warn(List<String> warnings) {
    warnings.stream().limit(MAX_WARNINGS).forEach(this::warn);
    if (warnings.size() > MAX_WARNINGS) {
      warn("and more like these");
    }
  }

  /** Whether the output is an ANSI-capable terminal. */
  static boolean isInteractive() {
    return Ansi.AUTO.enabled();
  }
}
