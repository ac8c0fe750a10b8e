package dev.relmatch.sql.function;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.WindowInput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The standard ranking and navigation functions. */
final class WindowEvaluators {
  private WindowEvaluators() {}

  static Object computePercentRank(WindowInput input) {
    int rowCount = input.getRows().size();
    return rowCount == 1 ? 0.0 : input.getPeerStart() / (rowCount - 1.0);
  }

  static Object computeNtile(WindowInput input) {
    long bucketCount = getInteger(input, 0, 1);
    int rowIndex = input.getRowIndex();
    long minBucketSize = input.getRows().size() / bucketCount;
    long largerBucketCount = input.getRows().size() % bucketCount;
    long rowsInLargerBuckets = largerBucketCount * (minBucketSize + 1);
    return 1
        + (rowIndex < rowsInLargerBuckets
            ? rowIndex / (minBucketSize + 1)
            : largerBucketCount + (rowIndex - rowsInLargerBuckets) / minBucketSize);
  }

  /** Computes LAG if {@code direction} is -1, and LEAD if it is 1. */
  static @Nullable Object readOffsetRow(WindowInput input, int direction) {
    Arguments current = input.getCurrentRow();
    long index =
        input.getRowIndex() + direction * (current.size() > 1 ? getInteger(input, 1, 0) : 1);
    if (index >= 0 && index < input.getRows().size()) {
      return input.getRows().get((int) index).getNullable(0);
    }
    return current.size() > 2 ? current.getNullable(2) : null;
  }

  /** Computes FIRST_VALUE, or LAST_VALUE if {@code isLast}. */
  static @Nullable Object readFrameEnd(WindowInput input, boolean isLast) {
    requireModelled(input.getCurrentRow().size() == 1, "a flag that skips NULLs");
    List<Integer> frame = input.getFrameIndexes();
    return readFrameRow(input, frame, isLast ? frame.size() : 1);
  }

  static @Nullable Object readNthValue(WindowInput input) {
    return readFrameRow(input, input.getFrameIndexes(), getInteger(input, 1, 1));
  }

  private static @Nullable Object readFrameRow(
      WindowInput input, List<Integer> frame, long position) {
    return position < 1 || position > frame.size()
        ? null
        : input.getRows().get(frame.get((int) position - 1)).getNullable(0);
  }

  private static long getInteger(WindowInput input, int index, long min) {
    long value = input.getCurrentRow().get(index, Long.class);
    requireModelled(value >= min, "this offset or count in a window function");
    return value;
  }
}
