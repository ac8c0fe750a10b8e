package dev.relmatch.exec.witness.data;

import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The input rows that one operator needs to have an effect: a group of some size, a window
 * partition longer than an offset, or more rows than a LIMIT.
 */
final class RowRequirement {
  private static final int MAX_ROW_COUNT = 200;
  private static final Pattern FRAME_OFFSET = Pattern.compile("\\d{1,3}");

  /** The expressions of which the rows must differ in one; empty if duplicates suffice. */
  final List<Expr> distinctKeys;

  /** The slots from which the operator's input comes. */
  final List<Integer> slots;

  /** The row counts at which the result changes; empty if any count above 1 will do. */
  final List<Integer> rowCounts = new ArrayList<>();

  /**
   * Creates the requirement of an operator.
   *
   * @param inputKeys the grouping keys of the operator's input; empty if its rows are table rows
   * @param sharedKeys the keys on which the rows of one group or partition agree
   * @param preferredKeys the keys by which the operator sorts or deduplicates
   */
  RowRequirement(
      List<Integer> slots, List<Expr> inputKeys, List<Expr> sharedKeys, List<Expr> preferredKeys) {
    this.slots = List.copyOf(slots);
    List<Expr> keys = new ArrayList<>(inputKeys.isEmpty() ? preferredKeys : inputKeys);
    keys.removeIf(key -> sharedKeys.contains(key) || RowConstraint.findCells(key).isEmpty());
    if (!Collections.disjoint(keys, preferredKeys)) {
      keys.retainAll(preferredKeys);
    }
    this.distinctKeys = keys;
  }

  void addRowCount(long rowCount) {
    if (rowCount > 1 && rowCount <= MAX_ROW_COUNT) {
      rowCounts.add((int) rowCount);
    }
  }

  /** Adds the partition size that exceeds the offsets in the operands and the frame. */
  void addWindowOffsets(Window window) {
    long rowCount = 0;
    for (Expr operand : window.operands()) {
      if (window.function().getKind() == FunctionDefinition.Kind.WINDOW
          && RowConstraint.stripConversions(operand) instanceof Literal(Long offset, Type _)) {
        rowCount += Math.clamp(offset, 0, MAX_ROW_COUNT);
      }
    }
    Matcher offsets = FRAME_OFFSET.matcher(window.frame().start() + " " + window.frame().end());
    while (offsets.find()) {
      rowCount += Integer.parseInt(offsets.group());
    }
    if (rowCount > 0
        || (window.function().getKind() == FunctionDefinition.Kind.WINDOW
            && !window.operands().isEmpty())) {
      addRowCount(Math.max(rowCount, 1) + 2);
    }
  }
}
