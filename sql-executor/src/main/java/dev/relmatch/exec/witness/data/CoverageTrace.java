package dev.relmatch.exec.witness.data;

import dev.relmatch.exec.interpreter.ExecutionObserver;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Select;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What both queries did on one database. Its score rises with each block that returns rows, each
 * condition that holds or comes closer to holding, and each block whose rows the other query lacks.
 */
final class CoverageTrace implements ExecutionObserver {
  private static final double NON_EMPTY_BLOCK_SCORE = 10;
  private static final double DIFFERING_BLOCK_SCORE = 15;
  private static final double SECONDS_PER_DAY = 86_400;

  /** The outcomes of one condition, and its closest operands if it compares numbers or dates. */
  static final class ConditionCoverage {
    final Call condition;
    private final boolean differs;
    private boolean wasTrue;
    private boolean wasFalse;

    /** The left operand minus the right one, in days for dates. */
    double gap = Double.POSITIVE_INFINITY;

    double ratio = 1;

    private ConditionCoverage(Call condition, boolean differs) {
      this.condition = condition;
      this.differs = differs;
    }

    /** Whether the condition never held, or differs between the queries and has an unmet case. */
    boolean isUncovered() {
      return !wasTrue || (differs && (!wasFalse || (gap != 0 && Double.isFinite(gap))));
    }

    private double computeScore() {
      double proximity = 1 / (1 + Math.log1p(Math.abs(gap)));
      double score = wasTrue ? 2 : 1.5 * proximity;
      return differs ? 2 * score + (wasFalse ? 2 : 0) + (gap == 0 ? 6 : 4 * proximity) : score;
    }
  }

  private static final class BlockCoverage {
    /** The output columns that had a value other than NULL and 0. */
    private final BitSet populatedColumns = new BitSet();

    private long rowsHash;
    private int rowCount;
  }

  private final Predicate<Call> differs;
  private final IdentityHashMap<Call, ConditionCoverage> coverageByCondition =
      new IdentityHashMap<>();
  private final IdentityHashMap<Select, BlockCoverage> coverageByBlock = new IdentityHashMap<>();

  // Identity maps iterate in an arbitrary order, and the search must be reproducible.
  private final List<ConditionCoverage> conditions = new ArrayList<>();
  private final List<BlockCoverage> blocks = new ArrayList<>();

  /** {@code differs} tests whether a condition differs between the queries. */
  CoverageTrace(Predicate<Call> differs) {
    this.differs = differs;
  }

  private ConditionCoverage getCoverage(Call condition) {
    ConditionCoverage coverage = coverageByCondition.get(condition);
    if (coverage == null) {
      coverage = new ConditionCoverage(condition, differs.test(condition));
      coverageByCondition.put(condition, coverage);
      conditions.add(coverage);
    }
    return coverage;
  }

  @Override
  public void recordCondition(Call condition, @Nullable Object result) {
    if (result instanceof Long truth) {
      ConditionCoverage coverage = getCoverage(condition);
      coverage.wasTrue |= truth != 0;
      coverage.wasFalse |= truth == 0;
    }
  }

  @Override
  public void recordOperands(Call comparison, Object left, Object right) {
    double leftOrdinal = toOrdinal(left);
    double rightOrdinal = toOrdinal(right);
    double gap = leftOrdinal - rightOrdinal;
    if (Double.isFinite(gap)) {
      ConditionCoverage coverage = getCoverage(comparison);
      if (Math.abs(gap) < Math.abs(coverage.gap)) {
        coverage.gap = gap;
        coverage.ratio = leftOrdinal / rightOrdinal;
      }
    }
  }

  private static double toOrdinal(Object value) {
    return switch (value) {
      case Number number -> number.doubleValue();
      case LocalDate date -> date.toEpochDay();
      case LocalDateTime time -> time.toEpochSecond(ZoneOffset.UTC) / SECONDS_PER_DAY;
      case Instant instant -> instant.getEpochSecond() / SECONDS_PER_DAY;
      case String text when DateValues.startsWithDate(text) -> DateValues.toEpochDay(text);
      default -> Double.NaN;
    };
  }

  @Override
  public void recordRow(Select block, @Nullable Object[] outputs) {
    BlockCoverage coverage = coverageByBlock.get(block);
    if (coverage == null) {
      coverage = new BlockCoverage();
      coverageByBlock.put(block, coverage);
      blocks.add(coverage);
    }
    long hash = 1;
    for (int column = 0; column < outputs.length; column++) {
      Object value = outputs[column];
      int valueHash =
          switch (value) {
            case null -> 0;
            case Number number -> Float.hashCode(number.floatValue()) + 1;
            case String text -> text.hashCode();
            default -> value.toString().hashCode();
          };
      hash = hash * 0x9E3779B97F4A7C15L + valueHash;
      if (valueHash != 0 && valueHash != 1) {
        coverage.populatedColumns.set(column);
      }
    }
    coverage.rowsHash += hash ^ (hash >>> 29);
    coverage.rowCount++;
  }

  List<ConditionCoverage> getUncoveredConditions() {
    return conditions.stream().filter(ConditionCoverage::isUncovered).toList();
  }

  /**
   * Equal blocks of the two queries cancel in pairs, so the plans need no alignment.
   *
   * @param completed whether both queries ran to the end; otherwise no block counts as differing
   */
  double computeScore(boolean completed) {
    double score = 0;
    for (ConditionCoverage coverage : conditions) {
      score += coverage.computeScore();
    }
    Set<Long> unpairedHashes = new HashSet<>();
    for (BlockCoverage coverage : blocks) {
      if (!coverage.populatedColumns.isEmpty()) {
        score += NON_EMPTY_BLOCK_SCORE + 0.5 * coverage.populatedColumns.cardinality();
        score += 0.5 * Math.min(coverage.rowCount, 3);
      }
      if (!unpairedHashes.add(coverage.rowsHash)) {
        unpairedHashes.remove(coverage.rowsHash);
      }
    }
    return completed ? score + DIFFERING_BLOCK_SCORE * unpairedHashes.size() : score / 2;
  }
}
