package dev.relmatch.exec.interpreter;

import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Frame;
import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.IntervalValue;
import dev.relmatch.sql.value.NotModelledException;
import dev.relmatch.sql.value.WindowInput;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One sorted partition of a window, positioned on one of its rows. */
final class WindowPartition implements WindowInput {
  private final Window window;
  private final RowComparator comparator;
  private final List<Arguments> rows = new ArrayList<>();
  private final List<@Nullable Object[]> sortKeys = new ArrayList<>();
  private final List<Integer> peerGroupIndexes = new ArrayList<>();

  /** The index of each peer group's first row, followed by the row count. */
  private final List<Integer> peerGroupStarts = new ArrayList<>(List.of(0));

  private int rowIndex;

  WindowPartition(Window window, RowComparator comparator) {
    this.window = window;
    this.comparator = comparator;
  }

  /** Appends a row to the current peer group. */
  void addRow(Arguments arguments, @Nullable Object[] keys) {
    rows.add(arguments);
    sortKeys.add(keys);
    peerGroupIndexes.add(peerGroupStarts.size() - 1);
  }

  void endPeerGroup() {
    peerGroupStarts.add(rows.size());
  }

  void setRowIndex(int rowIndex) {
    this.rowIndex = rowIndex;
  }

  @Override
  public List<Arguments> getRows() {
    return rows;
  }

  @Override
  public int getRowIndex() {
    return rowIndex;
  }

  @Override
  public int getPeerGroupIndex() {
    return peerGroupIndexes.get(rowIndex);
  }

  @Override
  public int getPeerStart() {
    return peerGroupStarts.get(getPeerGroupIndex());
  }

  @Override
  public int getPeerEnd() {
    return peerGroupStarts.get(getPeerGroupIndex() + 1);
  }

  @Override
  public List<Integer> getFrameIndexes() {
    long start = Math.max(0, computeFrameBound(window.frame().start(), 0));
    long end = Math.min(rows.size(), computeFrameBound(window.frame().end(), 1));
    List<Integer> indexes = new ArrayList<>();
    for (long index = start; index < end; index++) {
      if (!isExcluded((int) index)) {
        indexes.add((int) index);
      }
    }
    return indexes;
  }

  private boolean isExcluded(int index) {
    boolean isPeer = index >= getPeerStart() && index < getPeerEnd();
    return switch (window.frame().exclude()) {
      case "CURRENT ROW" -> index == rowIndex;
      case "GROUP" -> isPeer;
      case "TIES" -> isPeer && index != rowIndex;
      default -> false;
    };
  }

  /**
   * Returns the index for {@code bound}, which may be outside the partition.
   *
   * @param endAdjustment 0 for the frame's start, and 1 for its exclusive end
   */
  private long computeFrameBound(String bound, int endAdjustment) {
    boolean isPreceding = bound.endsWith("PRECEDING");
    if (bound.startsWith("UNBOUNDED")) {
      return isPreceding ? 0 : rows.size();
    }
    IntervalValue interval = Frame.parseIntervalOffset(bound);
    Object key = window.order().isEmpty() ? null : sortKeys.get(rowIndex)[0];
    if (interval != null && key != null) {
      int sign = isPreceding == window.order().getFirst().descending() ? 1 : -1;
      return countRowsBefore(addInterval(key, interval.times(sign)), endAdjustment);
    }
    BigDecimal amount =
        bound.equals("CURRENT ROW") || interval != null
            ? BigDecimal.ZERO
            : new BigDecimal(bound.substring(0, bound.indexOf(' ')));
    NotModelledException.requireModelled(
        amount.precision() <= 9 && Math.abs(amount.scale()) <= 9, "a frame offset of this size");
    BigDecimal offset = isPreceding ? amount.negate() : amount;
    String unit = window.frame().unit();
    if (unit.equals("ROWS")) {
      return rowIndex + offset.longValueExact() + endAdjustment;
    }
    if (unit.equals("GROUPS") || offset.signum() == 0 || key == null) {
      long shift = unit.equals("GROUPS") ? offset.longValueExact() : 0;
      return peerGroupStarts.get(
          Math.clamp(getPeerGroupIndex() + shift + endAdjustment, 0, peerGroupStarts.size() - 1));
    }
    return countRowsBefore(
        addOffset(key, window.order().getFirst().descending() ? offset.negate() : offset),
        endAdjustment);
  }

  private static Object addInterval(Object key, IntervalValue interval) {
    return switch (key) {
      case LocalDateTime dateTime -> interval.addTo(dateTime);
      case LocalDate date when interval.microseconds() == 0 ->
          interval.addTo(date.atStartOfDay()).toLocalDate();
      default -> throw new NotModelledException("this interval as a RANGE offset");
    };
  }

  /**
   * Counts the rows that sort before {@code boundary}, and its peers if {@code endAdjustment} is 1.
   */
  private int countRowsBefore(Object boundary, int endAdjustment) {
    Object[] boundaryKey = {boundary};
    int precedingCount = 0;
    for (@Nullable Object[] keys : sortKeys) {
      NotModelledException.requireModelled(keys.length == 1, "a RANGE offset over several keys");
      precedingCount +=
          comparator.compareKeys(window.order(), keys, boundaryKey) < endAdjustment ? 1 : 0;
    }
    return precedingCount;
  }

  private static Object addOffset(Object key, BigDecimal offset) {
    return switch (key) {
      case Double real -> real + offset.doubleValue();
      case Long integer ->
          offset.setScale(0, RoundingMode.UNNECESSARY).add(new BigDecimal(integer));
      case BigDecimal decimal -> decimal.add(offset);
      default -> throw new NotModelledException("a RANGE offset from a key of this type");
    };
  }
}
