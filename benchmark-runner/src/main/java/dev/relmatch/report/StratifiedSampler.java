package dev.relmatch.report;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;

/**
 * Selects at most {@code maxSampleSize} items from a stream with known group sizes. Each group has
 * an equal quota, a small group's unused quota is redistributed, and selections are evenly spaced
 * within a group.
 */
final class StratifiedSampler<G> {
  private final Multiset<G> groupSizes;
  private final Multiset<G> quotas = HashMultiset.create();
  private final Multiset<G> visitedCounts = HashMultiset.create();

  StratifiedSampler(Multiset<G> groupSizes, int maxSampleSize) {
    this.groupSizes = groupSizes;
    int remainingGroupCount = groupSizes.elementSet().size();
    for (G group : Multisets.copyHighestCountFirst(groupSizes).elementSet().asList().reverse()) {
      quotas.add(
          group,
          Math.min(
              groupSizes.count(group), (maxSampleSize - quotas.size()) / remainingGroupCount--));
    }
  }

  /** Advances to the next item of {@code group} and returns whether it is selected. */
  boolean selectNext(G group) {
    long itemIndex = visitedCounts.add(group, 1);
    return itemIndex * quotas.count(group) % groupSizes.count(group) < quotas.count(group);
  }
}
