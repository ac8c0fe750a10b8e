package dev.relmatch.input;

import dev.relmatch.suite.Problems;
import org.jspecify.annotations.Nullable;

/**
 * Joins each gold with the prediction at the same position. A blank prediction line is a separator
 * if the gold line is blank too, and otherwise an empty prediction, so positions never shift.
 */
final class OrderPairing {
  private final EntryReader golds;
  private final EntryReader predictions;
  private final Problems problems;

  OrderPairing(EntryReader golds, EntryReader predictions, Problems problems) {
    this.golds = golds;
    this.predictions = predictions;
    this.problems = problems;
  }

  void joinPairs(@Nullable InputEntry firstPrediction, PairJoiner joiner) {
    boolean bothLineBased = golds.isLineBased() && predictions.isLineBased();
    long goldCount = 0;
    long predictionCount = 0;
    long lastGoldPosition = 0;
    long lastPredictionPosition = 0;
    long firstMismatchLine = 0;
    InputEntry prediction = firstPrediction;
    for (InputEntry gold = golds.next(); gold != null; gold = golds.next()) {
      if (gold.blank() && !bothLineBased) {
        continue;
      }
      goldCount++;
      lastGoldPosition = gold.blank() ? lastGoldPosition : goldCount;
      if (prediction != null) {
        predictionCount++;
        lastPredictionPosition =
            gold.blank() && prediction.blank() ? lastPredictionPosition : predictionCount;
        if (gold.blank() && !prediction.blank() && firstMismatchLine == 0) {
          firstMismatchLine = prediction.line();
        }
      }
      if (!gold.blank()) {
        // After firstMismatchLine the files are misaligned, so further errors would be spurious.
        joiner.joinPair(gold, firstMismatchLine == 0 ? prediction : null);
      }
      prediction = prediction == null ? null : predictions.next();
    }
    for (; prediction != null; prediction = predictions.next()) {
      predictionCount++;
      lastPredictionPosition = prediction.blank() ? lastPredictionPosition : predictionCount;
    }
    if (lastGoldPosition != lastPredictionPosition
        && !golds.hasFailed()
        && !predictions.hasFailed()) {
      problems.add(
          predictions.getFile().toString(),
          "it has %s, but %s has %s. Each gold needs one prediction, and a missing one a blank line"
              .formatted(
                  formatCount(lastPredictionPosition, predictions),
                  golds.getFile(),
                  formatCount(lastGoldPosition, golds)));
    }
    if (firstMismatchLine > 0 && firstMismatchLine < lastGoldPosition) {
      problems.add(
          predictions.getFile(), firstMismatchLine, "non-blank prediction for a blank gold line");
    }
  }

  private String formatCount(long count, EntryReader reader) {
    String unit = reader.isLineBased() ? " line" : " record";
    return count + (count == 1 ? unit : unit + "s");
  }
}
