package dev.relmatch.sql.dialect;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import dev.relmatch.sql.plan.Expr.Literal;
import org.jspecify.annotations.Nullable;

/** Parses text as the engines do in a conversion to a number. */
public final class NumberParser {
  private static final CharMatcher WHITESPACE = CharMatcher.anyOf(" \t\n\u000B\f\r");

  private NumberParser() {}

  /**
   * Returns {@code text} without white space or a plus sign, or null if it is not a decimal number.
   */
  public static @Nullable String normalizeDecimal(String text) {
    String number = WHITESPACE.trimFrom(text);
    int start = skipSign(number, 0);
    int index = skipDigits(number, start);
    int digitCount = index - start;
    if (index < number.length() && number.charAt(index) == '.') {
      int end = skipDigits(number, index + 1);
      digitCount += end - index - 1;
      index = end;
    }
    if (index < number.length() && (number.charAt(index) == 'e' || number.charAt(index) == 'E')) {
      int exponentStart = skipSign(number, index + 1);
      int end = skipDigits(number, exponentStart);
      index = end > exponentStart ? end : index;
    }
    if (digitCount == 0 || index < number.length()) {
      return null;
    }
    return number.charAt(0) == '+' ? number.substring(1) : number;
  }

  /**
   * Parses all of {@code text} as an integer, or otherwise a floating-point number; null on
   * failure.
   */
  public static @Nullable Literal parse(String text) {
    String digits = normalizeDecimal(text);
    if (digits == null) {
      return null;
    }
    Long integer = Longs.tryParse(digits);
    // Adding zero turns -0.0, which equals 0.0 in SQL but not in Java, into 0.0.
    return integer != null ? Literal.of(integer) : Literal.of(Double.parseDouble(digits) + 0.0);
  }

  public static boolean isHexadecimal(String literalText) {
    return literalText.indexOf('x') >= 0 || literalText.indexOf('X') >= 0;
  }

  private static int skipSign(String text, int index) {
    return index < text.length() && (text.charAt(index) == '+' || text.charAt(index) == '-')
        ? index + 1
        : index;
  }

  private static int skipDigits(String text, int start) {
    int index = start;
    while (index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9') {
      index++;
    }
    return index;
  }
}
