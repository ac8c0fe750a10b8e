package dev.relmatch.report;

import java.util.Locale;

/**
 * Restricts user text to the characters that are valid in XML, and therefore in spreadsheet files.
 */
final class XmlText {
  private XmlText() {}

  /** Preserves tabs and line breaks, and escapes other control characters and non-characters. */
  static String escape(String text) {
    var escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      if ((Character.isISOControl(c) && c != '\t' && c != '\n' && c != '\r')
          || Character.getType(c) == Character.SURROGATE
          || c == 0xFFFE
          || c == 0xFFFF) {
        escaped.append(String.format(Locale.ROOT, "\\u%04X", c));
      } else {
        escaped.appendCodePoint(c);
      }
    }
    return escaped.toString();
  }
}
