package dev.relmatch.sql.canonical.metadata;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A set of non-NULL values, as a union of intervals. Immutable. */
public final class ValueSet {
  public static final ValueSet ALL = of(Range.all());

  public static final ValueSet ZERO = fromComparison(Op.EQ, ComparableConstant.of(0));

  private static final int MAX_SCALE = 400;
  private static final BigDecimal MAX_BOUND = BigDecimal.valueOf(1L << 53);

  private final RangeSet<ComparableConstant> ranges;

  private ValueSet(RangeSet<ComparableConstant> ranges) {
    this.ranges = ranges;
  }

  private static ValueSet of(Range<ComparableConstant> range) {
    RangeSet<ComparableConstant> ranges = TreeRangeSet.create();
    ranges.add(range);
    return new ValueSet(ranges);
  }

  /** The values {@code x} for which {@code x op point} is true. */
  static ValueSet fromComparison(Op op, ComparableConstant constant) {
    return switch (op) {
      case EQ -> of(Range.singleton(constant));
      case NE -> of(Range.singleton(constant)).complement();
      case LT -> of(Range.lessThan(constant));
      case LE -> of(Range.atMost(constant));
      case GT -> of(Range.greaterThan(constant));
      case GE -> of(Range.atLeast(constant));
      default -> throw new IllegalArgumentException("op must be a comparison, got " + op);
    };
  }

  public static ValueSet union(List<ValueSet> sets) {
    RangeSet<ComparableConstant> ranges = TreeRangeSet.create();
    for (ValueSet set : sets) {
      ranges.addAll(set.ranges);
    }
    return new ValueSet(ranges);
  }

  public static ValueSet intersection(List<ValueSet> sets) {
    return sets.size() == 1
        ? sets.getFirst()
        : union(Exprs.map(sets, ValueSet::complement)).complement();
  }

  public ValueSet complement() {
    return new ValueSet(ranges.complement());
  }

  public ValueSet intersect(ValueSet other) {
    return intersection(List.of(this, other));
  }

  /** Whether no value of the type is in the set. */
  public boolean isEmpty(Type type) {
    return (type.isIntegral() ? toIntegerSet() : this).ranges.isEmpty();
  }

  /** Whether {@code count} is the only integer in [0, {@code maxCount}] that the set contains. */
  public boolean containsOnlyCount(long count, long maxCount) {
    ValueSet singleton = fromComparison(Op.EQ, ComparableConstant.of(count));
    ValueSet counts = fromComparison(Op.GE, ComparableConstant.of(0));
    counts =
        maxCount == Long.MAX_VALUE
            ? counts
            : counts.intersect(fromComparison(Op.LE, ComparableConstant.of(maxCount)));
    return !intersect(singleton).isEmpty(Type.INTEGER)
        && intersect(counts).intersect(singleton.complement()).isEmpty(Type.INTEGER);
  }

  /** The {@code n} for which the set's positive integers are 1 to {@code n}; 0 if there is none. */
  public long getPositivePrefixLength() {
    Set<Range<ComparableConstant>> positiveRanges =
        intersect(fromComparison(Op.GE, ComparableConstant.of(1))).toIntegerSet().ranges.asRanges();
    for (Range<ComparableConstant> range : positiveRanges) {
      if (positiveRanges.size() == 1
          && range.contains(ComparableConstant.of(1))
          && range.hasUpperBound()
          && range.contains(range.upperEndpoint())
          && range.upperEndpoint().literal().value() instanceof Long last) {
        return last;
      }
    }
    return 0;
  }

  /**
   * Returns {@code term = value} for each value in the set; empty if there are more than {@code
   * maxValueCount}.
   */
  public List<Expr> enumerateEqualities(Expr term, int maxValueCount) {
    if (!term.type().isIntegral()) {
      return ranges.asRanges().size() > maxValueCount ? List.of() : toEqualities(term);
    }
    List<Expr> equalities = new ArrayList<>();
    for (Range<ComparableConstant> range : toIntegerSet().ranges.asRanges()) {
      if (!range.hasLowerBound() || !isInSafeRange(range.lowerEndpoint())) {
        return List.of();
      }
      for (ComparableConstant next = getFirstInteger(range);
          range.contains(next);
          next = roundToInteger(next, false, 1)) {
        equalities.add(Logic.createEquals(term, next.literal()));
        if (equalities.size() > maxValueCount) {
          return List.of();
        }
      }
    }
    return List.copyOf(equalities);
  }

  private List<Expr> toEqualities(Expr term) {
    List<Expr> equalities = new ArrayList<>();
    for (Range<ComparableConstant> range :
        isFinite() ? ranges.asRanges() : Set.<Range<ComparableConstant>>of()) {
      equalities.add(Logic.createEquals(term, range.lowerEndpoint().literal()));
    }
    return equalities;
  }

  private boolean isFinite() {
    for (Range<ComparableConstant> range : ranges.asRanges()) {
      if (!isSingleton(range)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isSingleton(Range<ComparableConstant> range) {
    return range.hasLowerBound()
        && range.hasUpperBound()
        && range.lowerEndpoint().compareTo(range.upperEndpoint()) == 0;
  }

  /**
   * Returns the same integers as a minimal list of closed intervals; this set if a bound is outside
   * the safe range.
   */
  public ValueSet toIntegerSet() {
    RangeSet<ComparableConstant> merged = TreeRangeSet.create();
    for (Range<ComparableConstant> range : ranges.asRanges()) {
      if ((range.hasLowerBound() && !isInSafeRange(range.lowerEndpoint()))
          || (range.hasUpperBound() && !isInSafeRange(range.upperEndpoint()))) {
        return this;
      }
      Range<ComparableConstant> lowerRange =
          range.hasLowerBound() ? Range.atLeast(getFirstInteger(range)) : Range.all();
      Range<ComparableConstant> upperRange =
          range.hasUpperBound() ? Range.lessThan(getExclusiveEnd(range)) : Range.all();
      if (lowerRange.isConnected(upperRange)) {
        merged.add(lowerRange.intersection(upperRange));
      }
    }
    RangeSet<ComparableConstant> closed = TreeRangeSet.create();
    for (Range<ComparableConstant> range : merged.asRanges()) {
      closed.add(
          range.hasUpperBound()
              ? range.intersection(Range.atMost(roundToInteger(range.upperEndpoint(), false, -1)))
              : range);
    }
    return new ValueSet(closed);
  }

  private static boolean isInSafeRange(ComparableConstant constant) {
    return constant.number() != null
        && Math.abs(constant.number().scale()) < MAX_SCALE
        && constant.number().abs().compareTo(MAX_BOUND) < 0;
  }

  private static ComparableConstant getFirstInteger(Range<ComparableConstant> range) {
    boolean closed = range.lowerBoundType() == BoundType.CLOSED;
    return roundToInteger(range.lowerEndpoint(), closed, closed ? 0 : 1);
  }

  private static ComparableConstant getExclusiveEnd(Range<ComparableConstant> range) {
    boolean closed = range.upperBoundType() == BoundType.CLOSED;
    return roundToInteger(range.upperEndpoint(), !closed, closed ? 1 : 0);
  }

  private static ComparableConstant roundToInteger(
      ComparableConstant constant, boolean roundUp, int shift) {
    BigDecimal number = Objects.requireNonNull(constant.number());
    return ComparableConstant.of(
        number.setScale(0, roundUp ? RoundingMode.CEILING : RoundingMode.FLOOR).longValue()
            + shift);
  }

  /**
   * Returns the canonical condition that {@code term} is in this set, which must be neither empty
   * nor universal: a disjunction of equalities, or the outer bounds and each gap that intersects
   * {@code domain}.
   */
  public Expr toCondition(Expr term, ValueSet domain, boolean integral) {
    List<Expr> conditions = (integral ? toIntegerSet() : this).toEqualities(term);
    if (!conditions.isEmpty()) {
      return Exprs.createOr(conditions);
    }
    for (Range<ComparableConstant> gap :
        (integral ? complement().toIntegerSet() : complement()).ranges.asRanges()) {
      if (!domain.intersect(of(gap)).isEmpty(term.type())) {
        conditions.add(createGapExclusion(term, gap));
      }
    }
    return Exprs.createAnd(conditions);
  }

  private static Expr createGapExclusion(Expr term, Range<ComparableConstant> gap) {
    if (isSingleton(gap)) {
      return Exprs.createPredicate(Op.NE, term, gap.lowerEndpoint().literal());
    }
    List<Expr> boundConditions = new ArrayList<>();
    if (gap.hasLowerBound()) {
      Op op = gap.lowerBoundType() == BoundType.CLOSED ? Op.LT : Op.LE;
      boundConditions.add(Exprs.createPredicate(op, term, gap.lowerEndpoint().literal()));
    }
    if (gap.hasUpperBound()) {
      Op op = gap.upperBoundType() == BoundType.CLOSED ? Op.GT : Op.GE;
      boundConditions.add(Exprs.createPredicate(op, term, gap.upperEndpoint().literal()));
    }
    return Exprs.createOr(boundConditions);
  }
}
