package dev.relmatch.train;

import dev.relmatch.train.LabelledPair.Origin;
import java.util.ArrayList;
import java.util.List;

/** The examples of all schemas in one split, appended in a fixed schema order. */
final class DatasetSplit {
  /** A pair that a search without plans left undecided, and its text similarity. */
  record TextOnlySample(Label label, double similarity) {}

  final List<LabelledPair> labelledPairs = new ArrayList<>();

  /**
   * The network's training set. Training schemas populate only this list and {@link
   * #labelledPairs}.
   */
  final List<EncodedExample> trainingExamples = new ArrayList<>();

  /** The pairs normalized with all rules, as at inference time. */
  final List<EncodedExample> canonicalExamples = new ArrayList<>();

  /** The pairs whose plans differ under rule dropout. */
  final List<EncodedExample> dropoutExamples = new ArrayList<>();

  /** The pairs that fewer rules and a reduced budget leave undecided. */
  final List<EncodedExample> undecidedExamples = new ArrayList<>();

  final List<TextOnlySample> textOnlySamples = new ArrayList<>();
  int schemaCount;

  void add(DatasetSplit other) {
    labelledPairs.addAll(other.labelledPairs);
    trainingExamples.addAll(other.trainingExamples);
    canonicalExamples.addAll(other.canonicalExamples);
    dropoutExamples.addAll(other.dropoutExamples);
    undecidedExamples.addAll(other.undecidedExamples);
    textOnlySamples.addAll(other.textOnlySamples);
    schemaCount += other.schemaCount;
  }

  long countPairs(Origin origin) {
    return labelledPairs.stream().filter(pair -> pair.origin() == origin).count();
  }
}
