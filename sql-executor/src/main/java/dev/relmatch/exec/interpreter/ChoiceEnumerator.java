package dev.relmatch.exec.interpreter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Enumerates the nondeterministic choices of a query. Rerunning the query after each {@link
 * #advance} visits every combination.
 */
final class ChoiceEnumerator {
  private int[] selectedOptions = new int[8];
  private int[] optionCounts = new int[8];
  private int replayLength;
  private int choiceCount;

  /** Makes the next run take the first option everywhere. */
  void reset() {
    replayLength = 0;
    choiceCount = 0;
  }

  /** How many choices this run has made. */
  int getChoiceCount() {
    return choiceCount;
  }

  /** Advances to the next combination; returns false after the last. */
  boolean advance() {
    replayLength = choiceCount;
    choiceCount = 0;
    while (replayLength > 0
        && ++selectedOptions[replayLength - 1] == optionCounts[replayLength - 1]) {
      replayLength--;
    }
    return replayLength > 0;
  }

  int chooseOption(int optionCount) {
    if (optionCount <= 1) {
      return 0;
    }
    if (choiceCount == selectedOptions.length) {
      selectedOptions = Arrays.copyOf(selectedOptions, 2 * choiceCount);
      optionCounts = Arrays.copyOf(optionCounts, 2 * choiceCount);
    }
    if (choiceCount >= replayLength) {
      selectedOptions[choiceCount] = 0;
      optionCounts[choiceCount] = optionCount;
    }
    return selectedOptions[choiceCount++];
  }

  /** Chooses one of {@code items}. Items with equal keys count as one option. */
  <T> T chooseOne(List<T> items, Function<T, @Nullable Object[]> keyExtractor) {
    if (items.size() == 1) {
      return items.getFirst();
    }
    List<List<T>> equivalenceClasses = groupByKey(items, keyExtractor);
    return equivalenceClasses.get(chooseOption(equivalenceClasses.size())).getFirst();
  }

  /** Chooses {@code count} of {@code items}, in unspecified order. */
  <T> List<T> chooseSubset(List<T> items, int count, Function<T, @Nullable Object[]> keyExtractor) {
    if (count == items.size()) {
      return items;
    }
    List<T> selected = new ArrayList<>(count);
    int remainingItemCount = items.size();
    for (List<T> equivalenceClass : groupByKey(items, keyExtractor)) {
      remainingItemCount -= equivalenceClass.size();
      int requiredCount = count - selected.size();
      int maxCount = Math.min(requiredCount, equivalenceClass.size());
      selected.addAll(
          equivalenceClass.subList(
              0,
              maxCount
                  - chooseOption(maxCount - Math.max(0, requiredCount - remainingItemCount) + 1)));
    }
    return selected;
  }

  /** Chooses a permutation of {@code items}. */
  <T> List<T> choosePermutation(List<T> items, Function<T, @Nullable Object[]> keyExtractor) {
    if (items.size() == 1) {
      return items;
    }
    List<Iterator<T>> equivalenceClasses = new ArrayList<>();
    for (List<T> equivalenceClass : groupByKey(items, keyExtractor)) {
      equivalenceClasses.add(equivalenceClass.iterator());
    }
    List<T> permutation = new ArrayList<>(items.size());
    while (!equivalenceClasses.isEmpty()) {
      int classIndex = chooseOption(equivalenceClasses.size());
      permutation.add(equivalenceClasses.get(classIndex).next());
      if (!equivalenceClasses.get(classIndex).hasNext()) {
        equivalenceClasses.remove(classIndex);
      }
    }
    return permutation;
  }

  private static <T> List<List<T>> groupByKey(
      List<T> items, Function<T, @Nullable Object[]> keyExtractor) {
    Map<List<@Nullable Object>, List<T>> equivalenceClasses = new LinkedHashMap<>();
    for (T item : items) {
      equivalenceClasses
          .computeIfAbsent(Arrays.asList(keyExtractor.apply(item)), _ -> new ArrayList<>(2))
          .add(item);
    }
    return new ArrayList<>(equivalenceClasses.values());
  }
}
