package dev.relmatch.stats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.statistics.distribution.BetaDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/** The mean of observations that are independent only between clusters. */
public final class ClusteredMean {
  /** The probability in each tail outside a 95% confidence interval. */
  private static final double TAIL_PROBABILITY = 0.025;

  private static final class ClusterTotal {
    double sum;
    int count;
  }

  private final Map<Long, ClusterTotal> totalsByCluster = new HashMap<>();
  private double sum;
  private int count;

  public void add(long cluster, double value) {
    ClusterTotal total = totalsByCluster.computeIfAbsent(cluster, _ -> new ClusterTotal());
    total.sum += value;
    total.count++;
    sum += value;
    count++;
  }

  public int getCount() {
    return count;
  }

  public int getClusterCount() {
    return totalsByCluster.size();
  }

  /** Returns NaN without observations. */
  public double getMean() {
    return sum / count;
  }

  /**
   * The Korn-Graubard 95% interval of a mean of values in [0, 1]: the Clopper-Pearson interval at
   * the effective sample size, which is at most {@link #getCount}.
   */
  public Interval computeProportionInterval() {
    if (getClusterCount() < 2) {
      return new Interval(0, 1);
    }
    double mean = getMean();
    double effectiveCount = getClusterCount();
    if (mean > 0 && mean < 1) {
      double quantileRatio = computeTQuantile(count - 1) / computeTQuantile(getClusterCount() - 1);
      double variance = computeJackknifeVariance(totalsByCluster.values(), sum, count);
      effectiveCount =
          Math.min(count, mean * (1 - mean) / variance * quantileRatio * quantileRatio);
    }
    double successes = effectiveCount * mean;
    double failures = effectiveCount * (1 - mean);
    return new Interval(
        mean <= 0
            ? 0
            : BetaDistribution.of(successes, failures + 1)
                .inverseCumulativeProbability(TAIL_PROBABILITY),
        mean >= 1
            ? 1
            : BetaDistribution.of(successes + 1, failures)
                .inverseSurvivalProbability(TAIL_PROBABILITY));
  }

  /**
   * The cluster-jackknife 95% t interval of a mean of values in [-1, 1].
   *
   * @param pseudoValues observations that are added first, each as a cluster of its own
   */
  Interval computeDifferenceInterval(double... pseudoValues) {
    if (getClusterCount() < 2) {
      return new Interval(-1, 1);
    }
    List<ClusterTotal> totals = new ArrayList<>(totalsByCluster.values());
    for (double value : pseudoValues) {
      var total = new ClusterTotal();
      total.sum = value;
      total.count = 1;
      totals.add(total);
    }
    double totalSum = sum + Arrays.stream(pseudoValues).sum();
    int totalCount = count + pseudoValues.length;
    return createDifferenceInterval(
        totalSum / totalCount,
        computeJackknifeVariance(totals, totalSum, totalCount),
        totals.size());
  }

  double[] getClusterSums() {
    return totalsByCluster.values().stream().mapToDouble(total -> total.sum).toArray();
  }

  /** Returns the 95% t interval around {@code difference}, clamped to [-1, 1]. */
  static Interval createDifferenceInterval(double difference, double variance, int clusterCount) {
    double margin = computeTQuantile(clusterCount - 1) * Math.sqrt(variance);
    return new Interval(Math.max(-1, difference - margin), Math.min(1, difference + margin));
  }

  /** Returns the two-sided p-value of {@code difference} under Student's t distribution. */
  static double computeTPValue(double difference, double variance, int clusterCount) {
    return difference == 0
        ? 1
        : 2
            * TDistribution.of(clusterCount - 1)
                .survivalProbability(Math.abs(difference) / Math.sqrt(variance));
  }

  private static double computeTQuantile(int degreesOfFreedom) {
    return TDistribution.of(degreesOfFreedom).inverseSurvivalProbability(TAIL_PROBABILITY);
  }

  private static double computeJackknifeVariance(
      Collection<ClusterTotal> totals, double sum, int count) {
    double squaredDeviations = 0;
    for (ClusterTotal total : totals) {
      double deviation = (sum - total.sum) / (count - total.count) - sum / count;
      squaredDeviations += deviation * deviation;
    }
    return squaredDeviations * (totals.size() - 1) / totals.size();
  }
}
