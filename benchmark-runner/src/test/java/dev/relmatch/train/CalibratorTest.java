package dev.relmatch.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.relmatch.graph.gmn.Calibration.LogisticModel;
import dev.relmatch.train.Calibrator.CalibrationSample;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CalibratorTest {
  private static final LogisticModel PREVIOUS_MODEL = new LogisticModel(3, 0, 0);

  @Test
  void recoversGeneratingModelWeights() {
    List<CalibrationSample> samples = generateSamples(new LogisticModel(-1, 0.7, 2), 5000);
    LogisticModel fitted = Calibrator.fitLogisticModel(samples, true, PREVIOUS_MODEL);
    assertThat(fitted.gmnWeight()).isCloseTo(0.7, within(0.1));
    assertThat(fitted.similarityWeight()).isCloseTo(2, within(0.3));
    assertThat(Calibrator.computeCalibrationError(samples, fitted)).isLessThan(0.02);
    assertThat(Calibrator.computeCalibrationError(samples, PREVIOUS_MODEL)).isGreaterThan(0.4);
  }

  @Test
  void clampsNegativeWeightToZero() {
    assertThat(
            Calibrator.fitLogisticModel(
                    generateSamples(new LogisticModel(1, 1, -3), 1000), true, PREVIOUS_MODEL)
                .similarityWeight())
        .isCloseTo(0, within(1e-3));
  }

  @Test
  void retainsPreviousModelBelowMinimumPairCount() {
    assertThat(
            Calibrator.fitLogisticModel(
                generateSamples(new LogisticModel(0, 1, 0), 15), true, PREVIOUS_MODEL))
        .isEqualTo(PREVIOUS_MODEL);
  }

  private static List<CalibrationSample> generateSamples(LogisticModel trueModel, int sampleCount) {
    Random random = new Random(1);
    return Stream.generate(
            () -> {
              double gmn = random.nextDouble();
              double similarity = random.nextDouble();
              return new CalibrationSample(
                  gmn,
                  similarity,
                  random.nextDouble() < trueModel.predictProbability(gmn, similarity));
            })
        .limit(sampleCount)
        .toList();
  }
}
