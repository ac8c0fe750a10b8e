package dev.relmatch.metric.core;

import dev.relmatch.graph.gmn.GraphPair;
import dev.relmatch.metric.Comparison;
import dev.relmatch.metric.Metric;
import dev.relmatch.metric.Score;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The graph matching network's similarity. */
public final class GmnMetric implements Metric {
  static final String NAME = "gmn";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "The graph matching network's learned similarity of the canonical plans";
  }

  @Override
  public Set<Need> needs() {
    return Set.of(Need.PLANS);
  }

  /** Exceeds the network's training targets for pairs that differ only on edge-case data. */
  @Override
  public double threshold() {
    return 0.75;
  }

  @Override
  public Score score(Comparison comparison) {
    return scoreAll(List.of(comparison)).getFirst();
  }

  @Override
  public List<Score> scoreAll(List<Comparison> comparisons) {
    if (comparisons.isEmpty()) {
      return List.of();
    }
    List<GraphPair> pairs = comparisons.stream().map(GmnMetric::toGraphPair).toList();
    return comparisons.getFirst().network().scorePairs(pairs).stream()
        .map(score -> new Score(score.value(), score.reason(), Map.of()))
        .toList();
  }

  private static GraphPair toGraphPair(Comparison comparison) {
    return new GraphPair(
        comparison.gold().graph().orElseThrow(), comparison.pred().graph().orElseThrow());
  }
}
