package dev.relmatch.text;

import java.util.Locale;
import java.util.StringJoiner;

/** Escapes and truncates untrusted text for terminal output. */
public final class TextSanitizer {
  private TextSanitizer() {}

  /**
   * Returns {@code text} on one line, with control, bidirectional and invisible characters escaped.
   */
  public static String escapeLine(String text) {
    var escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || c == '\r' || c == '\t') {
        escaped.append(c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
      } else if (isNonPrinting(c)) {
        escaped.append(String.format(Locale.ROOT, "\\u%04X", (int) c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  private static boolean isNonPrinting(char c) {
    return Character.isISOControl(c)
        || Character.getType(c) == Character.FORMAT
        || (c != ' ' && Character.isSpaceChar(c));
  }

  /** Like {@link #escapeLine}, but keeps line breaks, and turns tabs into spaces. */
  public static String escapeLines(String text) {
    var lines = new StringJoiner(System.lineSeparator());
    for (String line : text.replace("\r\n", "\n").split("\n", -1)) {
      lines.add(escapeLine(line.replace("\t", "    ")));
    }
    return lines.toString();
  }

  /** Truncates {@code text} to {@code maxLength} code points, including the ellipsis. */
  public static String truncate(String text, int maxLength) {
    return text.codePointCount(0, text.length()) <= maxLength
        ? text
        : text.substring(0, text.offsetByCodePoints(0, maxLength - 3)) + "...";
  }
}
