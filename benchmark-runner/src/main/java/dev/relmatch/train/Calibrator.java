package dev.relmatch.train;

import dev.relmatch.graph.gmn.Calibration;
import dev.relmatch.graph.gmn.Calibration.LogisticModel;
import dev.relmatch.graph.gmn.Gmn;
import dev.relmatch.stats.LabelledScores;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.optim.InitialGuess;
import org.apache.commons.math3.optim.MaxEval;
import org.apache.commons.math3.optim.SimpleBounds;
import org.apache.commons.math3.optim.nonlinear.scalar.GoalType;
import org.apache.commons.math3.optim.nonlinear.scalar.ObjectiveFunction;
import org.apache.commons.math3.optim.nonlinear.scalar.noderiv.BOBYQAOptimizer;

/**
 * Fits a {@link Calibration} on held-out pairs. A component with too few samples retains its
 * previous value.
 */
final class Calibrator {
  private static final int MIN_PAIRS_PER_CLASS = 10;

  private static final double RIDGE_PENALTY = 0.05;
  private static final double MAX_WEIGHT = 50;
  private static final int WEIGHT_GRID_STEPS = 10;
  private static final int BIN_COUNT = 10;

  /** An undecided pair's scores and its true label. */
  record CalibrationSample(double gmn, double similarity, boolean equivalent) {}

  private Calibrator() {}

  static Calibration fitCalibration(Gmn network, DatasetSplit heldOut) {
    Calibration previous = network.getCalibration();
    List<CalibrationSample> samples = scoreSamples(network, heldOut.undecidedExamples);
    return new Calibration(
        fitGmnWeight(
            ScoredExample.scoreAll(heldOut.dropoutExamples, network), previous.gmnWeight()),
        fitLogisticModel(samples, true, previous.withGmn()),
        fitLogisticModel(samples, false, previous.withoutGmn()),
        fitLogisticModel(getTextOnlySamples(heldOut), false, previous.withoutPlans()));
  }

  static List<CalibrationSample> scoreSamples(Gmn network, List<EncodedExample> undecided) {
    return ScoredExample.scoreAll(undecided, network).stream()
        .map(pair ->
            new CalibrationSample(pair.gmn(), pair.getRelpmScore(), pair.getLabel().isCorrect()))
        .toList();
  }

  static List<CalibrationSample> getTextOnlySamples(DatasetSplit heldOut) {
    return heldOut.textOnlySamples.stream()
        .map(pair -> new CalibrationSample(0, pair.similarity(), pair.label().isCorrect()))
        .toList();
  }

  /** The expected calibration error, over ten bins of equal width. */
  static double computeCalibrationError(
      List<CalibrationSample> samples, LogisticModel logisticModel) {
    double[] binResiduals = new double[BIN_COUNT];
    for (CalibrationSample sample : samples) {
      double probability = logisticModel.predictProbability(sample.gmn, sample.similarity);
      binResiduals[Math.min(BIN_COUNT - 1, (int) (probability * BIN_COUNT))] +=
          probability - (sample.equivalent ? 1 : 0);
    }
    double error = 0;
    for (double residual : binResiduals) {
      error += Math.abs(residual) / samples.size();
    }
    return error;
  }

  /**
   * Fits a logistic regression with non-negative weights, so that the probability is non-decreasing
   * in each score.
   */
  static LogisticModel fitLogisticModel(
      List<CalibrationSample> samples, boolean withGmn, LogisticModel previous) {
    long positiveCount = samples.stream().filter(CalibrationSample::equivalent).count();
    if (Math.min(positiveCount, samples.size() - positiveCount) < MIN_PAIRS_PER_CLASS) {
      return previous;
    }
    double[] optimum =
        new BOBYQAOptimizer(7, 1, 1e-5)
            .optimize(
                MaxEval.unlimited(),
                GoalType.MINIMIZE,
                new ObjectiveFunction(parameters -> computeLoss(samples, parameters, withGmn)),
                new InitialGuess(new double[] {0, 1, 1}),
                new SimpleBounds(
                    new double[] {-MAX_WEIGHT, 0, 0},
                    new double[] {MAX_WEIGHT, MAX_WEIGHT, MAX_WEIGHT}))
            .getPoint();
    return toLogisticModel(optimum, withGmn);
  }

  private static LogisticModel toLogisticModel(double[] parameters, boolean withGmn) {
    return new LogisticModel(parameters[0], withGmn ? parameters[1] : 0, parameters[2]);
  }

  private static double computeLoss(
      List<CalibrationSample> samples, double[] parameters, boolean withGmn) {
    LogisticModel logisticModel = toLogisticModel(parameters, withGmn);
    double loss = RIDGE_PENALTY * (parameters[1] * parameters[1] + parameters[2] * parameters[2]);
    for (CalibrationSample sample : samples) {
      double probability = logisticModel.predictProbability(sample.gmn, sample.similarity);
      loss -= StrictMath.log(1e-12 + (sample.equivalent ? probability : 1 - probability));
    }
    return loss;
  }

  /**
   * Grid-searches the GMN weight that maximises the sum of two AUCs: edge-case over ordinary
   * differences, and one mutation over several.
   */
  private static double fitGmnWeight(List<ScoredExample> pairs, double previous) {
    double bestWeight = previous;
    double bestAucSum = 0;
    for (int step = 1; step < WEIGHT_GRID_STEPS; step++) {
      double gmnWeight = step / (double) WEIGHT_GRID_STEPS;
      ToDoubleFunction<ScoredExample> blendedScore =
          pair -> gmnWeight * pair.gmn() + (1 - gmnWeight) * pair.getRelpmScore();
      double aucSum =
          computeAuc(
                  pairs,
                  blendedScore,
                  pair -> pair.getLabel().isEdgeData(),
                  pair -> getMutationCount(pair) >= 0)
              + computeAuc(
                  pairs,
                  blendedScore,
                  pair -> getMutationCount(pair) == 1,
                  pair -> getMutationCount(pair) > 1);
      if (aucSum > bestAucSum) {
        bestAucSum = aucSum;
        bestWeight = gmnWeight;
      }
    }
    return bestWeight;
  }

  /** The mutation count of a pair labelled {@code ORDINARY}; -1 for any other label. */
  private static int getMutationCount(ScoredExample pair) {
    return pair.getLabel() == Label.ORDINARY ? pair.example().pair().mistakes() : -1;
  }

  /** Returns NaN if no pair matches {@code positive} or none matches {@code negative}. */
  static double computeAuc(
      List<ScoredExample> pairs,
      ToDoubleFunction<ScoredExample> score,
      Predicate<ScoredExample> positive,
      Predicate<ScoredExample> negative) {
    double[] positiveScores = pairs.stream().filter(positive).mapToDouble(score).toArray();
    double[] negativeScores = pairs.stream().filter(negative).mapToDouble(score).toArray();
    return positiveScores.length == 0 || negativeScores.length == 0
        ? Double.NaN
        : new LabelledScores(positiveScores, negativeScores).computeAuc();
  }
}
