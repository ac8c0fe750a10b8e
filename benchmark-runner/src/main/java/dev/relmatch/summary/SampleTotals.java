package dev.relmatch.summary;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import dev.relmatch.Result;
import dev.relmatch.suite.AcceptancePolicy;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.HypergeometricDistribution;

/** Accuracy and agreement over several samples for each question. */
public final class SampleTotals {
  /**
   * Unbiased estimates over the {@code pairCount} pairs that have at least {@code k} samples.
   *
   * @param passAtK the probability that at least one of k samples is correct
   * @param passPowerK the probability that all k are
   */
  public record PassRate(int k, int pairCount, double passAtK, double passPowerK) {}

  private record SampleCounts(int total, int correct) {}

  private final Multiset<SampleCounts> pairsByCounts = LinkedHashMultiset.create();
  private final DoubleSummaryStatistics agreement = new DoubleSummaryStatistics();
  private int unanimousCount;

  void add(Result result, AcceptancePolicy acceptance) {
    int sampleCount = result.listSamples().size();
    pairsByCounts.add(
        new SampleCounts(
            sampleCount, (int) result.listSamples().stream().filter(acceptance::accepts).count()));
    if (sampleCount > 1) {
      Multiset<Integer> clusters = LinkedHashMultiset.create(result.sampleClusters());
      double agreeingPairs =
          clusters.entrySet().stream()
              .mapToDouble(cluster -> cluster.getCount() * (cluster.getCount() - 1.0))
              .sum();
      agreement.accept(agreeingPairs / (sampleCount * (sampleCount - 1.0)));
      unanimousCount += clusters.elementSet().size() == 1 ? 1 : 0;
    }
  }

  /** Whether no pair has several samples. */
  public boolean isEmpty() {
    return agreement.getCount() == 0;
  }

  /** Returns the mean over the pairs of their fraction of correct samples. */
  public double computeMeanAccuracy() {
    return computePassRate(1).passAtK;
  }

  /** Returns the probability that two samples of a pair are proved equivalent to each other. */
  public double computeAgreement() {
    return agreement.getAverage();
  }

  /** Returns the fraction of pairs whose samples are all proved equivalent to each other. */
  public double computeUnanimity() {
    return (double) unanimousCount / agreement.getCount();
  }

  /** Returns the rates for each k from 1 to the largest number of samples. */
  public List<PassRate> computePassRates() {
    int maxCount =
        pairsByCounts.elementSet().stream().mapToInt(SampleCounts::total).max().orElse(0);
    return IntStream.rangeClosed(1, maxCount).mapToObj(this::computePassRate).toList();
  }

  private PassRate computePassRate(int k) {
    int pairCount = 0;
    double anyCorrect = 0;
    double allCorrect = 0;
    for (Multiset.Entry<SampleCounts> entry : pairsByCounts.entrySet()) {
      SampleCounts counts = requireNonNull(entry.getElement());
      if (counts.total >= k) {
        var correctDraws = HypergeometricDistribution.of(counts.total, counts.correct, k);
        pairCount += entry.getCount();
        anyCorrect += entry.getCount() * correctDraws.survivalProbability(0);
        allCorrect += entry.getCount() * correctDraws.probability(k);
      }
    }
    return new PassRate(k, pairCount, anyCorrect / pairCount, allCorrect / pairCount);
  }
}
