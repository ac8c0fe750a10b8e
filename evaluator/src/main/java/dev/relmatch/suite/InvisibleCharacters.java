package dev.relmatch.suite;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.Locale;

/** Rejects characters that render as a space or as nothing, but that parsers read as text. */
public final class InvisibleCharacters {
  public static final CharMatcher MATCHER =
      CharMatcher.anyOf("\u00A0\u202F\u2060\u3000").or(CharMatcher.inRange('\u2000', '\u200B'));

  private InvisibleCharacters() {}

  /**
   * Throws an {@link InputException} that names the first invisible character in {@code text}.
   *
   * @param subject the start of the message, such as "the gold"
   */
  public static void requireAbsent(String text, String subject) {
    int index = MATCHER.indexIn(text);
    if (index >= 0) {
      int codePoint = text.charAt(index);
      throw new InputException(
          String.format(
              Locale.ROOT,
              "%s has U+%04X (%s) outside quotes. Replace it with an ordinary space",
              subject,
              codePoint,
              Ascii.toLowerCase(Character.getName(codePoint))));
    }
  }
}
