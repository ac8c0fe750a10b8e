package dev.relmatch.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LabelledScoresTest {
  @Property(tries = 50, seed = "1")
  void matchesRankStatisticDefinitions(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    double[] positives = random.ints(12, 2, 9).mapToDouble(level -> level / 8.0).toArray();
    double[] negatives = random.ints(17, 0, 7).mapToDouble(level -> level / 8.0).toArray();
    double[] allScores =
        DoubleStream.concat(DoubleStream.of(positives), DoubleStream.of(negatives)).toArray();
    double signSum = 0;
    double untiedPairCount = 0;
    double rankSquares = 0;
    double rankByLabel = 0;
    for (int i = 0; i < allScores.length; i++) {
      double centredRank = 0;
      for (int j = 0; j < allScores.length; j++) {
        double sign = Math.signum(allScores[i] - allScores[j]);
        centredRank += sign / 2;
        untiedPairCount += Math.abs(sign) / 2;
        signSum += i < positives.length && j >= positives.length ? sign : 0;
      }
      rankSquares += centredRank * centredRank;
      rankByLabel += i < positives.length ? centredRank : 0;
    }
    double positiveNegativePairCount = positives.length * negatives.length;
    var scores = new LabelledScores(positives, negatives);
    assertThat(scores.computeAuc())
        .isCloseTo((signSum / positiveNegativePairCount + 1) / 2, within(1e-12));
    assertThat(scores.computeKendallTau())
        .isCloseTo(signSum / Math.sqrt(untiedPairCount * positiveNegativePairCount), within(1e-12));
    assertThat(scores.computeSpearmanRho())
        .isCloseTo(
            rankByLabel / Math.sqrt(rankSquares * positiveNegativePairCount / allScores.length),
            within(1e-12));
  }

  @Test
  void acceptsScoreEqualToThreshold() {
    var scores = new LabelledScores(new double[] {0.2, 0.5, 0.9, 1}, new double[] {0.1, 0.5});
    assertThat(scores.computeFalseAcceptRate(0.5)).isEqualTo(0.5);
    assertThat(scores.computeFalseRejectRate(0.5)).isEqualTo(0.25);
    assertThat(scores.computeAccuracy(0.5)).isEqualTo(4 / 6.0);
  }

  @Test
  void matchesTheoreticalIntervalWidthForRandomScores() {
    var random = new SplittableRandom(2);
    var scores = new LabelledScores(random.doubles(500).toArray(), random.doubles(500).toArray());
    Interval interval = scores.computeAucInterval();
    double standardError = Math.sqrt(1001 / (12.0 * 500 * 500));
    assertThat(interval.high() - interval.low()).isCloseTo(2 * 1.96 * standardError, within(0.008));
    assertThat(scores.computeAuc()).isBetween(interval.low(), interval.high());
    assertThat(scores.computeAucInterval()).isEqualTo(interval);
  }
}
