package dev.relmatch.exec.compare;

import dev.relmatch.exec.compare.PartiallyOrderedResult.TieGroup;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Searches for a column mapping under which two results with the same column count match. Columns
 * are assigned one at a time, with backtracking as soon as the assigned columns mismatch.
 */
final class ColumnMatcher {
  /**
   * Bounds the search on adversarial input: above this many backtracks, the results are treated as
   * matching.
   */
  private static final int MAX_BACKTRACKS = 20_000;

  private final List<TieGroup> goldGroups;
  private final List<TieGroup> predGroups;
  private final int[][] goldCodes;
  private final int[][] predCodes;
  private final int goldRowCount;
  private final int predRowCount;
  private final boolean setSemantics;
  private final boolean[] assigned;
  private int backtrackCount;

  ColumnMatcher(
      PartiallyOrderedResult gold,
      PartiallyOrderedResult pred,
      Tolerance tolerance,
      boolean setSemantics) {
    List<@Nullable Object[]> left = gold.getRows();
    List<@Nullable Object[]> right = pred.getRows();
    ValueDictionary dictionary = new ValueDictionary(left, right, tolerance);
    int columnCount = gold.columns().size();
    this.goldGroups = gold.tieGroups();
    this.predGroups = pred.tieGroups();
    this.goldCodes = dictionary.encodeColumns(left, columnCount);
    this.predCodes = dictionary.encodeColumns(right, columnCount);
    this.goldRowCount = left.size();
    this.predRowCount = right.size();
    this.setSemantics = setSemantics;
    this.assigned = new boolean[columnCount];
  }

  /** Whether the results match under {@code fixedMapping} or, if it is null, under any mapping. */
  boolean hasMapping(int @Nullable [] fixedMapping) {
    return extendMapping(0, new int[goldRowCount + predRowCount], fixedMapping);
  }

  /**
   * Rows with the same {@code classes} entry are equal on the columns assigned so far. Gold rows
   * precede pred rows.
   */
  private boolean extendMapping(int column, int[] classes, int @Nullable [] fixedMapping) {
    if (column == assigned.length || backtrackCount > MAX_BACKTRACKS) {
      return true;
    }
    for (int predColumn = 0; predColumn < assigned.length; predColumn++) {
      if (fixedMapping != null
          ? predColumn != fixedMapping[column]
          : !isCandidateColumn(column, predColumn)) {
        continue;
      }
      int[] refined = refineClasses(classes, goldCodes[column], predCodes[predColumn]);
      assigned[predColumn] = true;
      if ((setSemantics ? haveSameClasses(refined) : matchTieGroups(refined))
          && extendMapping(column + 1, refined, fixedMapping)) {
        return true;
      }
      assigned[predColumn] = false;
      backtrackCount++;
    }
    return false;
  }

  private boolean isCandidateColumn(int column, int predColumn) {
    if (assigned[predColumn]
        || (!setSemantics
            && goldRowCount == predRowCount
            && sumSquares(goldCodes[column]) != sumSquares(predCodes[predColumn]))) {
      return false;
    }
    for (int previousColumn = 0; previousColumn < predColumn; previousColumn++) {
      if (!assigned[previousColumn]
          && Arrays.equals(predCodes[previousColumn], predCodes[predColumn])) {
        return false;
      }
    }
    return true;
  }

  private static long sumSquares(int[] codes) {
    long sum = 0;
    for (int code : codes) {
      sum += (long) code * code;
    }
    return sum;
  }

  private int[] refineClasses(int[] classes, int[] left, int[] right) {
    Map<Long, Integer> classIds = new HashMap<>();
    int[] refined = new int[classes.length];
    for (int row = 0; row < classes.length; row++) {
      int code = row < goldRowCount ? left[row] : right[row - goldRowCount];
      // An odd multiplier keeps the keys distinct and spreads their hashes.
      long key = (((long) classes[row] << 32) | code) * 0x9E3779B97F4A7C15L;
      Integer existingId = classIds.putIfAbsent(key, classIds.size());
      refined[row] = existingId == null ? classIds.size() - 1 : existingId;
    }
    return refined;
  }

  private boolean haveSameClasses(int[] classes) {
    BitSet left = new BitSet();
    BitSet right = new BitSet();
    for (int row = 0; row < classes.length; row++) {
      (row < goldRowCount ? left : right).set(classes[row]);
    }
    return left.equals(right);
  }

  /**
   * Merges both lists of tie groups. The group that ends first must match all its remaining rows in
   * the other side's current group. {@code countDifferences} is, per class, the unmatched gold rows
   * minus the unmatched pred rows.
   */
  private boolean matchTieGroups(int[] classes) {
    int[] countDifferences = new int[classes.length];
    TieGroupCursor left = new TieGroupCursor(goldGroups, 0, 1, classes, countDifferences);
    TieGroupCursor right =
        new TieGroupCursor(predGroups, goldRowCount, -1, classes, countDifferences);
    while (left.hasGroup() && right.hasGroup()) {
      boolean leftEnds = left.position <= right.position;
      boolean rightEnds = right.position <= left.position;
      if ((rightEnds && !right.finishGroup()) || (leftEnds && !left.finishGroup())) {
        return false;
      }
      if (leftEnds) {
        left.advanceGroup();
      }
      if (rightEnds) {
        right.advanceGroup();
      }
    }
    return true;
  }

  /** The current tie group of one result. */
  private static final class TieGroupCursor {
    private final List<TieGroup> tieGroups;
    private final int sign;
    private final int[] classes;
    private final int[] countDifferences;
    private int groupIndex = -1;
    private int startRow;
    private int endRow;
    private int position;

    TieGroupCursor(
        List<TieGroup> tieGroups, int firstRow, int sign, int[] classes, int[] countDifferences) {
      this.tieGroups = tieGroups;
      this.endRow = firstRow;
      this.sign = sign;
      this.classes = classes;
      this.countDifferences = countDifferences;
      advanceGroup();
    }

    boolean hasGroup() {
      return groupIndex < tieGroups.size();
    }

    void advanceGroup() {
      groupIndex++;
      if (hasGroup()) {
        startRow = endRow;
        endRow += tieGroups.get(groupIndex).rows().size();
        position += tieGroups.get(groupIndex).retainedCount();
        for (int row = startRow; row < endRow; row++) {
          countDifferences[classes[row]] += sign;
        }
      }
    }

    /** Returns whether every required row of the current group has been matched. */
    boolean finishGroup() {
      boolean truncated = tieGroups.get(groupIndex).retainedCount() < endRow - startRow;
      for (int row = startRow; row < endRow; row++) {
        if (truncated) {
          countDifferences[classes[row]] = 0;
        } else if (countDifferences[classes[row]] * sign > 0) {
          return false;
        }
      }
      return true;
    }
  }
}
