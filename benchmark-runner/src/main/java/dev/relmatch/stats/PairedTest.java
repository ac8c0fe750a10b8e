package dev.relmatch.stats;

import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.statistics.distribution.BinomialDistribution;

/**
 * A paired test of two systems' scores on the same items, which are correlated within a cluster.
 */
public final class PairedTest {
  /** Bounds the multiplications of the exact test. Above it, the t-test approximates it closely. */
  private static final double MAX_CONVOLUTION_STEPS = 5e7;

  private final ClusteredMean changes = new ClusteredMean();
  private int increaseCount;
  private int decreaseCount;
  private boolean binaryScoresOnly = true;
  private boolean binaryChangesOnly = true;
  private double sumBefore;
  private double sumAfter;

  public void add(long cluster, double before, double after) {
    double delta = after - before;
    changes.add(cluster, delta);
    increaseCount += delta > 0 ? 1 : 0;
    decreaseCount += delta < 0 ? 1 : 0;
    binaryChangesOnly &= delta == 0 || Math.abs(delta) == 1;
    binaryScoresOnly &= before == 0 || before == 1;
    sumBefore += before;
    sumAfter += after;
  }

  public int getItemCount() {
    return changes.getCount();
  }

  public int getClusterCount() {
    return changes.getClusterCount();
  }

  public int getIncreaseCount() {
    return increaseCount;
  }

  public int getDecreaseCount() {
    return decreaseCount;
  }

  /**
   * Returns the first system's mean; NaN without items, as are {@link #getMeanAfter} and {@link
   * #getMeanChange}.
   */
  public double getMeanBefore() {
    return sumBefore / getItemCount();
  }

  public double getMeanAfter() {
    return sumAfter / getItemCount();
  }

  public double getMeanChange() {
    return changes.getMean();
  }

  /**
   * The 95% confidence interval of the mean change. Binary scores get the Bonett-Price adjustment,
   * one more change in each direction, without which a few changes give too narrow an interval.
   */
  public Interval computeChangeInterval() {
    return binaryScoresOnly && binaryChangesOnly
        ? changes.computeDifferenceInterval(-1, 1)
        : changes.computeDifferenceInterval();
  }

  /**
   * The two-sided p-value of the clusters' summed changes. Where scores only flip between 0 and 1,
   * it is from the exact sign-flip permutation test, which is McNemar's for clusters of one item.
   * Otherwise it is from the t-test.
   */
  public double computePValue() {
    double[] sums = changes.getClusterSums();
    double[] changedSums = Arrays.stream(sums).filter(sum -> sum != 0).toArray();
    if (changedSums.length < 2) {
      return 1;
    }
    SortedMap<Integer, Integer> countsByMagnitude = new TreeMap<>();
    double magnitudeSum = 0;
    for (double sum : changedSums) {
      countsByMagnitude.merge((int) Math.abs(sum), 1, Integer::sum);
      magnitudeSum += Math.abs(sum);
    }
    double total = Arrays.stream(changedSums).sum();
    if (binaryChangesOnly && magnitudeSum * changedSums.length <= MAX_CONVOLUTION_STEPS) {
      return computeSignFlipPValue(countsByMagnitude, (int) ((magnitudeSum - Math.abs(total)) / 2));
    }
    double mean = total / sums.length;
    double variance =
        Arrays.stream(sums).map(sum -> (sum - mean) * (sum - mean)).sum() / (sums.length - 1);
    // The t-test underestimates p for a few near-identical changes, so p is bounded below by the
    // probability that the changed clusters' random signs are all equal.
    return Math.max(
        Math.scalb(1.0, 1 - changedSums.length),
        ClusteredMean.computeTPValue(mean, variance / sums.length, sums.length));
  }

  /**
   * Returns twice the probability that, with random signs, the magnitudes of the negative clusters
   * sum to at most {@code minoritySum}.
   */
  private static double computeSignFlipPValue(
      Map<Integer, Integer> countsByMagnitude, int minoritySum) {
    double[] probabilities = new double[minoritySum + 1];
    probabilities[0] = 1;
    for (Map.Entry<Integer, Integer> entry : countsByMagnitude.entrySet()) {
      var negativeCounts = BinomialDistribution.of(entry.getValue(), 0.5);
      double[] convolution = new double[minoritySum + 1];
      for (int count = 0;
          count <= entry.getValue() && count * entry.getKey() <= minoritySum;
          count++) {
        double probability = negativeCounts.probability(count);
        int offset = count * entry.getKey();
        for (int sum = offset; sum <= minoritySum; sum++) {
          convolution[sum] += probability * probabilities[sum - offset];
        }
      }
      probabilities = convolution;
    }
    return Math.min(1, 2 * Arrays.stream(probabilities).sum());
  }
}
