package dev.relmatch.exec.interpreter;

import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.SortKey;
import dev.relmatch.sql.value.ValueComparator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compares and groups rows of values. */
record RowComparator(ValueComparator values) {
  /** Returns 0 exactly if DISTINCT merges the rows; the sign is arbitrary but a total order. */
  int compareForEquality(@Nullable Object[] left, @Nullable Object[] right) {
    for (int column = 0; column < left.length; column++) {
      int order = values.compareForEquality(left[column], right[column]);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  /** Orders two rows of values of the sort {@code keys}. */
  int compareKeys(List<SortKey> keys, @Nullable Object[] left, @Nullable Object[] right) {
    for (int index = 0; index < left.length; index++) {
      int order = values.compare(left[index], right[index]);
      if (order != 0) {
        SortKey key = keys.get(index);
        boolean hasNull = left[index] == null || right[index] == null;
        return (hasNull ? !key.nullsFirst() : key.descending()) ? -order : order;
      }
    }
    return 0;
  }

  /** Applies {@code comparison} to two values; only IS accepts a NULL. */
  boolean satisfiesComparison(Op comparison, @Nullable Object left, @Nullable Object right) {
    return switch (comparison) {
      case EQ, IS -> values.compareForEquality(left, right) == 0;
      case NE -> values.compareForEquality(left, right) != 0;
      case LT -> values.compare(left, right) < 0;
      case LE -> values.compare(left, right) <= 0;
      case GT -> values.compare(left, right) > 0;
      default -> values.compare(left, right) >= 0;
    };
  }

  /** Splits {@code items} into groups whose {@code keyExtractor} values are equal. */
  <T> List<List<T>> groupByKey(List<T> items, Function<T, @Nullable Object[]> keyExtractor) {
    return sortIntoGroups(
        items, (a, b) -> compareForEquality(keyExtractor.apply(a), keyExtractor.apply(b)));
  }

  /** Sorts {@code items} by the sort {@code keys} and splits them into groups of ties. */
  <T> List<List<T>> sortIntoTieGroups(
      List<T> items, List<SortKey> keys, Function<T, @Nullable Object[]> keyExtractor) {
    return sortIntoGroups(
        items, (a, b) -> compareKeys(keys, keyExtractor.apply(a), keyExtractor.apply(b)));
  }

  private static <T> List<List<T>> sortIntoGroups(List<T> items, Comparator<T> comparator) {
    if (items.size() <= 1) {
      return items.isEmpty() ? List.of() : List.of(items);
    }
    List<T> sorted = new ArrayList<>(items);
    sorted.sort(comparator);
    List<List<T>> groups = new ArrayList<>();
    List<T> group = new ArrayList<>();
    for (T item : sorted) {
      if (!group.isEmpty() && comparator.compare(group.getFirst(), item) != 0) {
        groups.add(group);
        group = new ArrayList<>();
      }
      group.add(item);
    }
    groups.add(group);
    return groups;
  }
}
