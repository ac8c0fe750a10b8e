package dev.relmatch.stats;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * A paired test of two metrics' AUCs on the same labelled items: Obuchowski's test for clustered
 * items, which is DeLong's for clusters of one item.
 */
public final class AucTest {
  private record Item(long cluster, boolean label, double firstScore, double secondScore) {}

  /**
   * The outcome of the test.
   *
   * @param interval the 95% confidence interval of {@code firstAuc - secondAuc}
   */
  public record AucDifference(
      int itemCount, double firstAuc, double secondAuc, Interval interval, double pValue) {}

  private final List<Item> items = new ArrayList<>();

  public void add(long cluster, boolean label, double firstScore, double secondScore) {
    items.add(new Item(cluster, label, firstScore, secondScore));
  }

  /** Returns empty unless each label occurs in at least two clusters. */
  public Optional<AucDifference> computeDifference() {
    double positiveClusterCount = countClusters(true);
    double negativeClusterCount = countClusters(false);
    if (positiveClusterCount < 2 || negativeClusterCount < 2) {
      return Optional.empty();
    }
    LabelledScores first = collectScores(Item::firstScore);
    LabelledScores second = collectScores(Item::secondScore);
    double difference = first.computeAuc() - second.computeAuc();
    double positiveCount = items.stream().filter(Item::label).count();
    // By cluster, the centered placement values of the positives and of the negatives.
    Map<Long, double[]> residuals = new HashMap<>();
    for (Item item : items) {
      double residual =
          first.computePlacement(item.firstScore, item.label)
              - second.computePlacement(item.secondScore, item.label)
              - difference;
      residuals.computeIfAbsent(item.cluster, _ -> new double[2])[item.label ? 0 : 1] +=
          residual / (item.label ? positiveCount : items.size() - positiveCount);
    }
    double variance = 0;
    for (double[] sums : residuals.values()) {
      variance +=
          sums[0] * sums[0] * positiveClusterCount / (positiveClusterCount - 1)
              + sums[1] * sums[1] * negativeClusterCount / (negativeClusterCount - 1)
              + 2 * sums[0] * sums[1] * residuals.size() / (residuals.size() - 1);
    }
    variance = Math.max(0, variance);
    // As in PairedTest, a zero variance in a few clusters must not give p = 0.
    double minPValue = Math.scalb(1.0, 1 - residuals.size());
    return Optional.of(
        new AucDifference(
            items.size(),
            first.computeAuc(),
            second.computeAuc(),
            ClusteredMean.createDifferenceInterval(difference, variance, residuals.size()),
            Math.max(
                minPValue, ClusteredMean.computeTPValue(difference, variance, residuals.size()))));
  }

  private long countClusters(boolean label) {
    return items.stream()
        .filter(item -> item.label == label)
        .mapToLong(Item::cluster)
        .distinct()
        .count();
  }

  private LabelledScores collectScores(ToDoubleFunction<Item> scoreFunction) {
    return new LabelledScores(
        items.stream().filter(Item::label).mapToDouble(scoreFunction).toArray(),
        items.stream().filter(item -> !item.label).mapToDouble(scoreFunction).toArray());
  }
}
