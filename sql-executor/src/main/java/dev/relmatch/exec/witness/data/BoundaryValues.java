package dev.relmatch.exec.witness.data;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.relmatch.sql.plan.Op;
import java.math.BigDecimal;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Values at and adjacent to a bound, and text that matches or nearly matches a pattern. */
final class BoundaryValues {
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final int[] DAY_OFFSETS = {1, 1, 1, 9, 40, 200, 400, 4000};
  private static final String[] WILDCARD_EXPANSIONS = {"", "", "", "a", "1", " b", "-01"};

  private BoundaryValues() {}

  /** Returns a value that is likely to satisfy {@code value comparison bound}. */
  static Object of(Object bound, Op comparison, SplittableRandom random) {
    return switch (comparison) {
      case LT -> pickAdjacentValue(bound, -1, random);
      case GT -> pickAdjacentValue(bound, 1, random);
      case LE -> random.nextBoolean() ? bound : pickAdjacentValue(bound, -1, random);
      case GE -> random.nextBoolean() ? bound : pickAdjacentValue(bound, 1, random);
      case NE ->
          bound instanceof String text && random.nextInt(3) == 0
              ? perturbText(text, random)
              : pickAdjacentValue(bound, random.nextBoolean() ? 1 : -1, random);
      default -> bound;
    };
  }

  private static Object pickAdjacentValue(Object bound, int sign, SplittableRandom random) {
    if (bound instanceof Number number) {
      return pickAdjacentValue(number, sign, random);
    }
    if (!(bound instanceof String text)) {
      return bound;
    }
    if (DateValues.startsWithDate(text)) {
      if (random.nextInt(4) == 0) {
        String date = text.substring(0, DateValues.DATE_LENGTH);
        return sign > 0
            ? date + " 23:30:00"
            : date.equals(text) ? DateValues.addDays(date, -1) + " 23:30:00" : date;
      }
      return DateValues.addDays(
          text, (long) sign * DAY_OFFSETS[random.nextInt(DAY_OFFSETS.length)]);
    }
    // Shifts the last number in the text and keeps its width: '2012-08' is adjacent to '2012-09'.
    int end = DIGIT.lastIndexIn(text) + 1;
    int start = DIGIT.negate().lastIndexIn(text.substring(0, end)) + 1;
    if (end > start && end - start < 18 && random.nextInt(5) > 0) {
      long number = Long.parseLong(text.substring(start, end));
      long shifted =
          Math.max(0, number + sign * (random.nextBoolean() ? 1L : random.nextInt(1, 10)));
      return text.substring(0, start)
          + Strings.padStart(Long.toString(shifted), end - start, '0')
          + text.substring(end);
    }
    if (text.isEmpty()
        || Character.isSurrogate(text.charAt(text.length() - 1))
        || random.nextBoolean()) {
      return sign > 0
          ? (random.nextBoolean() ? text + "a" : "z")
          : random.nextBoolean() ? "A" : "1";
    }
    return sign > 0 ? text + "1" : text.substring(0, text.length() - 1);
  }

  private static Number pickAdjacentValue(Number bound, int sign, SplittableRandom random) {
    double value = bound.doubleValue();
    if (!(Math.abs(value) < 1e15)) {
      return bound instanceof Long integer
          ? (Number) (integer + sign)
          : (Number) (value * (1 + sign * Math.signum(value) / 2));
    }
    BigDecimal exact = BigDecimal.valueOf(value).stripTrailingZeros();
    BigDecimal unit = BigDecimal.ONE.movePointLeft(Math.max(0, Math.min(exact.scale(), 6)));
    double unitCount =
        switch (random.nextInt(8)) {
          case 0, 1, 2 -> 1;
          case 3 -> 0.5;
          case 4 -> random.nextBoolean() ? 0.25 : 0.001;
          case 5 ->
              Math.ceil(Math.abs(value) / unit.doubleValue() * (sign * value > 0 ? 2 : 0.9)) + 1;
          default -> random.nextInt(2, 10);
        };
    double shifted = exact.add(unit.multiply(BigDecimal.valueOf(sign * unitCount))).doubleValue();
    return shifted == Math.rint(shifted) ? (Number) (long) shifted : (Number) shifted;
  }

  /**
   * Returns a value of the same format, sampled from a range of several times {@code count} values.
   */
  static Object perturbValue(Object value, int count, SplittableRandom random) {
    long step = (random.nextInt(4) == 0 ? -1L : 1L) * random.nextInt(1, 2 * count + 3);
    if (value instanceof Number number) {
      return number.doubleValue() + step;
    }
    if (!(value instanceof String text) || text.isEmpty()) {
      return value;
    }
    if (DateValues.startsWithDate(text)) {
      return DateValues.addDays(text, step);
    }
    char[] chars = text.toCharArray();
    int index = random.nextInt(chars.length);
    if (DIGIT.matches(chars[index])) {
      chars[index] = (char) ('0' + random.nextInt(10));
    } else if (Ascii.isLowerCase(chars[index]) || Ascii.isUpperCase(chars[index])) {
      chars[index] = (char) ((Ascii.isUpperCase(chars[index]) ? 'A' : 'a') + random.nextInt(26));
    }
    return new String(chars);
  }

  /** Returns {@code text} with its case changed, or with a prefix or suffix. */
  static String perturbText(String text, SplittableRandom random) {
    return switch (random.nextInt(6)) {
      case 0 -> text + " b";
      case 1 -> "a " + text;
      case 2 -> random.nextBoolean() ? " " + text : text + " ";
      default -> {
        String upper = Ascii.toUpperCase(text);
        yield upper.equals(text) ? Ascii.toLowerCase(text) : upper;
      }
    };
  }

  /** Text that the LIKE pattern matches. */
  static String generateMatchingText(
      String pattern, @Nullable Object escape, SplittableRandom random) {
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < pattern.length(); index++) {
      char patternChar = pattern.charAt(index);
      if (String.valueOf(patternChar).equals(escape) && index + 1 < pattern.length()) {
        text.append(pattern.charAt(++index));
      } else if (patternChar == '%') {
        text.append(WILDCARD_EXPANSIONS[random.nextInt(WILDCARD_EXPANSIONS.length)]);
      } else {
        text.append(patternChar == '_' ? '1' : patternChar);
      }
    }
    return text.toString();
  }
}
