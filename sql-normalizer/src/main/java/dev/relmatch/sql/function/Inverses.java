package dev.relmatch.sql.function;

import com.google.common.base.Strings;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The inverses of the common text and numeric functions. */
public final class Inverses {
  private static final int MAX_TEXT_LENGTH = 200;

  private Inverses() {}

  static @Nullable Object invertSubstring(FunctionInverse.Goal goal) {
    int length = goal.getOperandCount() > 2 ? (int) goal.getNumber(2) : 0;
    int start = goal.getOperandCount() > 1 ? (int) goal.getNumber(1) : 1;
    int minLength = goal.getTarget() instanceof Number ? Math.clamp(length, 0, 2) : 0;
    return overlaySubstring(goal, start, Strings.padStart(goal.getTargetText(), minLength, '0'));
  }

  public static @Nullable Object invertLeft(FunctionInverse.Goal goal) {
    return overlaySubstring(goal, 1, goal.getTargetText());
  }

  public static @Nullable Object invertRight(FunctionInverse.Goal goal) {
    return overlaySubstring(goal, -goal.getTargetText().length(), goal.getTargetText());
  }

  static Object invertLength(FunctionInverse.Goal goal) {
    int length = Math.clamp((long) goal.getTargetNumber(), 0, MAX_TEXT_LENGTH);
    return Strings.padEnd(goal.getText(goal.getVariableIndex()), length, '1').substring(0, length);
  }

  static Object invertPosition(FunctionInverse.Goal goal) {
    int prefixLength = (int) Math.min(MAX_TEXT_LENGTH, goal.getTargetNumber() - 1);
    int index = goal.getVariableIndex();
    return prefixLength < 0
        ? "z"
        : "1".repeat(prefixLength) + goal.getText(index == 0 ? 1 : 0) + goal.getText(index);
  }

  static Object invertAbsoluteValue(FunctionInverse.Goal goal) {
    return goal.getRandom().nextBoolean() ? goal.getTarget() : (Object) (-goal.getTargetNumber());
  }

  /**
   * Writes {@code substring} into the variable operand at the 1-based {@code start}, counted from
   * the end if negative.
   */
  private static @Nullable String overlaySubstring(
      FunctionInverse.Goal goal, int start, String substring) {
    if (Math.abs((long) start) > MAX_TEXT_LENGTH) {
      return null;
    }
    RandomGenerator random = goal.getRandom();
    String text =
        Strings.padEnd(
            random.nextInt(8) == 0 ? "" : goal.getText(goal.getVariableIndex()),
            start < 0 ? -start : Math.max(0, start - 1),
            '1');
    int offset = start < 0 ? text.length() + start : Math.max(0, start - 1);
    String suffix = text.substring(Math.min(text.length(), offset + substring.length()));
    return text.substring(0, offset)
        + substring
        + (start >= 0 && random.nextInt(8) == 0 ? "x" : suffix);
  }
}
