package dev.relmatch.train;

import dev.relmatch.graph.gmn.Gmn;
import java.util.List;
import java.util.stream.IntStream;

/** An example and its GMN score. */
record ScoredExample(EncodedExample example, double gmn) {
  /** Scores as {@code gmn} does, with 1 for equal plans. */
  static List<ScoredExample> scoreAll(List<EncodedExample> examples, Gmn network) {
    double[] scores =
        network.scoreEncodedPairs(examples.stream().map(EncodedExample::encoded).toList());
    return IntStream.range(0, scores.length)
        .mapToObj(
            i -> new ScoredExample(examples.get(i), examples.get(i).equalPlans() ? 1 : scores[i]))
        .toList();
  }

  double getRelpmScore() {
    return example.relpm();
  }

  Label getLabel() {
    return example.getLabel();
  }
}
