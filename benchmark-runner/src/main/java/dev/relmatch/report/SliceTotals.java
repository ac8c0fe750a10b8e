package dev.relmatch.report;

import dev.relmatch.summary.Slices;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * An accumulator per slice. Any field of a pair can be a tag, so the numbers of dimensions and
 * values are bounded.
 */
public final class SliceTotals<T> {
  /**
   * One slicing attribute, such as the database.
   *
   * @param truncated whether values were omitted from {@code values}
   */
  public record Dimension<T>(String name, SortedMap<String, T> values, boolean truncated) {}

  private static final int MAX_DIMENSIONS = 40;
  private static final int MAX_VALUES = 200;
  private static final int MAX_VALUE_LENGTH = 120;
  private static final int LOW_CARDINALITY_LIMIT = 8;

  private final Supplier<T> totalFactory;
  private final Map<String, DimensionTotals> groups = new LinkedHashMap<>();

  public SliceTotals(Supplier<T> totalFactory) {
    this.totalFactory = totalFactory;
  }

  /**
   * Returns the accumulators for a pair with these {@code slices}. Must be called once per pair.
   */
  public List<T> registerPair(Map<String, List<String>> slices) {
    List<T> totals = new ArrayList<>();
    slices.forEach((name, values) -> {
      if (groups.size() < MAX_DIMENSIONS || groups.containsKey(name)) {
        groups.computeIfAbsent(name, _ -> new DimensionTotals()).add(values, totals);
      }
    });
    return totals;
  }

  /**
   * Returns the dimensions, excluding those that are constant over all {@code pairCount} pairs or
   * almost unique per pair.
   */
  public List<Dimension<T>> getDimensions(int pairCount) {
    List<Dimension<T>> dimensions = new ArrayList<>();
    groups.forEach((name, group) -> {
      int valueCount = group.values.size();
      boolean isConstant = valueCount == 0 || (valueCount == 1 && group.memberCount == pairCount);
      boolean isUnique = valueCount > LOW_CARDINALITY_LIMIT && group.memberCount < 1.5 * valueCount;
      if (!isConstant && !isUnique) {
        dimensions.add(new Dimension<>(name, group.values, group.truncated));
      }
    });
    return dimensions;
  }

  private final class DimensionTotals {
    final SortedMap<String, T> values = new TreeMap<>(Slices.ORDER);
    int memberCount;
    boolean truncated;

    void add(List<String> pairValues, List<T> totals) {
      for (String value : pairValues.size() > 1 ? new LinkedHashSet<>(pairValues) : pairValues) {
        T total = values.get(value);
        if (total == null) {
          if (values.size() == MAX_VALUES || value.length() > MAX_VALUE_LENGTH) {
            truncated = true;
            continue;
          }
          total = totalFactory.get();
          values.put(value, total);
        }
        memberCount++;
        totals.add(total);
      }
    }
  }
}
