package dev.relmatch.sql.value;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.text.Collator;
import java.util.Locale;

/**
 * Compares text under a collation. Where the collation is a server's setting, a comparison is
 * modelled only if the common collations agree on it: bytes, ICU and glibc, or the defaults of
 * MySQL and MariaDB.
 */
public enum TextComparator {
  /** By code points, which is the order of UTF-8 bytes. */
  BINARY,
  /** By code points, after folding ASCII letters to lower case. */
  ASCII_NOCASE,
  /** By code points, ignoring trailing spaces. */
  RTRIM,
  /** Equal by bytes, and ordered by the server's locale. */
  LOCALE,
  /** Like {@link #LOCALE}, but some servers ignore trailing spaces. */
  LOCALE_PADDED,
  /** Case-insensitive; some servers also ignore accents or trailing spaces. */
  LOCALE_NOCASE,
  /** Equal by bytes, in an order that is not modelled, such as that of an enum. */
  UNORDERED,
  /** Identical texts are equal, and nothing else is modelled. */
  UNKNOWN;

  private static final CharMatcher ALPHANUMERIC =
      CharMatcher.inRange('0', '9').or(CharMatcher.inRange('A', 'Z'));
  private static final CharMatcher SPACE = CharMatcher.is(' ');

  /** Returns a key that is equal for texts that are certainly equal. */
  public String toKey(String text) {
    return switch (this) {
      case BINARY, LOCALE, LOCALE_PADDED, UNORDERED, UNKNOWN -> text;
      case ASCII_NOCASE -> Ascii.toLowerCase(text);
      case LOCALE_NOCASE -> Ascii.toUpperCase(text);
      case RTRIM -> SPACE.trimTrailingFrom(text);
    };
  }

  /** Returns 0 exactly if the texts are equal; the sign is arbitrary but a total order. */
  public int compareForEquality(String left, String right) {
    int order = toKey(left).compareTo(toKey(right));
    requireModelled(
        order == 0 || areCertainlyUnequal(left, right),
        "an equality that depends on the server's collation");
    return order;
  }

  /** Orders the texts as the engine does. */
  public int compare(String left, String right) {
    int order = compareCodePoints(toKey(left), toKey(right));
    requireModelled(
        order == 0
            || switch (this) {
              case BINARY, ASCII_NOCASE, RTRIM -> true;
              case LOCALE, LOCALE_PADDED, LOCALE_NOCASE ->
                  doLocalesAgree(Ascii.toUpperCase(left), Ascii.toUpperCase(right), order);
              case UNORDERED, UNKNOWN -> false;
            },
        "an order that depends on the server's collation");
    return order;
  }

  /** Whether every server considers the texts unequal, given that their keys are. */
  public boolean areCertainlyUnequal(String left, String right) {
    if (this != LOCALE_PADDED && this != LOCALE_NOCASE) {
      return this != UNKNOWN;
    }
    String first = SPACE.trimTrailingFrom(left);
    String second = SPACE.trimTrailingFrom(right);
    if (this == LOCALE_PADDED || (isPrintableAscii(first) && isPrintableAscii(second))) {
      return !toKey(first).equals(toKey(second));
    }
    Collator collator = Collator.getInstance(Locale.ROOT);
    collator.setStrength(Collator.PRIMARY);
    return collator.compare(first, second) != 0;
  }

  private static boolean isPrintableAscii(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (text.charAt(index) < ' ' || text.charAt(index) > '~') {
        return false;
      }
    }
    return true;
  }

  private static int compareCodePoints(String left, String right) {
    int index = findMismatch(left, right);
    return index < left.length() && index < right.length()
        ? Integer.compare(left.codePointAt(index), right.codePointAt(index))
        : Integer.compare(left.length(), right.length());
  }

  private static int findMismatch(String left, String right) {
    int limit = Math.min(left.length(), right.length());
    int index = 0;
    while (index < limit && left.charAt(index) == right.charAt(index)) {
      index++;
    }
    return index;
  }

  /** Some locales skip punctuation; the rest sort it before digits, each in its own order. */
  private static boolean doLocalesAgree(String left, String right, int order) {
    int index = findMismatch(left, right);
    String leftSuffix = left.substring(index);
    String rightSuffix = right.substring(index);
    return isPrintableAscii(leftSuffix)
        && isPrintableAscii(rightSuffix)
        && Integer.signum(getFirstWeight(leftSuffix) - getFirstWeight(rightSuffix)) == order
        && Integer.signum(
                ALPHANUMERIC.retainFrom(leftSuffix).compareTo(ALPHANUMERIC.retainFrom(rightSuffix)))
            == order;
  }

  private static int getFirstWeight(String text) {
    if (text.isEmpty()) {
      return 0;
    }
    return ALPHANUMERIC.matches(text.charAt(0)) ? text.charAt(0) : 1;
  }
}
