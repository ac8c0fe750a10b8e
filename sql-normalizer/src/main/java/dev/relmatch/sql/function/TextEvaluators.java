package dev.relmatch.sql.function;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.CollatedText;
import dev.relmatch.sql.value.ScalarEvaluator;
import java.util.List;

/** The standard text functions, on the arguments for which all engines agree. None is NULL. */
public final class TextEvaluators {
  private TextEvaluators() {}

  static Object computeSubstring(Arguments arguments) {
    requireModelled(arguments.getInt(1) >= 1, "a position before the first character");
    return sliceText(arguments, arguments.getInt(1) - 1);
  }

  /**
   * Returns the characters of the first argument from {@code startIndex}, which may be out of
   * bounds, for the length in the optional third argument.
   */
  public static String sliceText(Arguments arguments, int startIndex) {
    String text = arguments.getBmpText(0);
    long length = arguments.size() > 2 ? arguments.getInt(2) : Integer.MAX_VALUE;
    requireModelled(length >= 0, "a negative length");
    int from = Math.clamp(startIndex, 0, text.length());
    return text.substring(from, Math.clamp(startIndex + length, from, text.length()));
  }

  /** Returns the evaluator of LEFT, or of RIGHT if {@code fromEnd}. */
  public static ScalarEvaluator ofAffix(boolean fromEnd) {
    return arguments -> {
      requireModelled(arguments.getInt(1) >= 0, "a negative length");
      return takeAffix(arguments.getBmpText(0), arguments.getInt(1), fromEnd);
    };
  }

  public static String takeAffix(String text, int length, boolean fromEnd) {
    int count = Math.clamp(length, 0, text.length());
    return fromEnd ? text.substring(text.length() - count) : text.substring(0, count);
  }

  /** Returns the characters that a TRIM removes; engines differ on more than one. */
  static CharMatcher getTrimmedCharacters(Arguments arguments) {
    String characters = arguments.size() == 1 ? " " : arguments.getAsciiText(1);
    requireModelled(characters.length() == 1, "trimming several characters");
    return CharMatcher.is(characters.charAt(0));
  }

  static Object replaceText(Arguments arguments) {
    String text = arguments.getText(0);
    String target = arguments.getText(1);
    if (target.isEmpty()) {
      return text;
    }
    long occurrenceCount = Splitter.on(target).splitToStream(text).count() - 1;
    arguments
        .getContext()
        .checkTextLength(text.length() + occurrenceCount * arguments.getText(2).length());
    return text.replace(target, arguments.getText(2));
  }

  static Object findPosition(Arguments arguments) {
    String text = arguments.getAsciiText(0);
    String target = arguments.getAsciiText(1);
    int index = text.indexOf(target);
    // Engines differ in whether the search follows a case-insensitive collation.
    requireModelled(
        !(arguments.get(0) instanceof CollatedText || arguments.get(1) instanceof CollatedText)
            || index == Ascii.toLowerCase(text).indexOf(Ascii.toLowerCase(target)),
        "a search in which case matters");
    return index + 1L;
  }

  private static List<String> splitText(Arguments arguments) {
    requireModelled(arguments.getText(1).length() == 1, "a separator of this length");
    return Splitter.on(arguments.getText(1)).splitToList(arguments.getText(0));
  }

  public static Object computeSplitPart(Arguments arguments) {
    List<String> parts = splitText(arguments);
    int position = arguments.getInt(2);
    requireModelled(position > 0, "a part counted from the end");
    return position <= parts.size() ? parts.get(position - 1) : "";
  }

  public static Object computeSubstringIndex(Arguments arguments) {
    List<String> parts = splitText(arguments);
    int count = Math.min(parts.size(), Math.abs(arguments.getInt(2)));
    int from = arguments.getInt(2) < 0 ? parts.size() - count : 0;
    return String.join(arguments.getText(1), parts.subList(from, from + count));
  }

  /** Concatenates the arguments that are not NULL, each cast to text. */
  public static String concatenateText(Arguments arguments) {
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < arguments.size(); index++) {
      text.append(arguments.isNull(index) ? "" : arguments.castToText(index));
      arguments.getContext().checkTextLength(text.length());
    }
    return text.toString();
  }
}
