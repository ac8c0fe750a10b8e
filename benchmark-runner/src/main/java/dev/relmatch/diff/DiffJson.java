package dev.relmatch.diff;

import dev.relmatch.json.Json;
import dev.relmatch.report.VerdictGroup;
import dev.relmatch.stats.PairedTest;
import dev.relmatch.suite.JsonTree;
import dev.relmatch.summary.SummaryJson;
import dev.relmatch.summary.Tally;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A comparison as JSON, for programs and for the web page. */
public final class DiffJson {
  private static final int FORMAT_VERSION = 1;

  private DiffJson() {}

  /** Returns the statistics, and the pair ids grouped by transition. */
  public static ObjectNode of(RunDiff diff) {
    ObjectNode json = buildStatistics(diff);
    for (int i = 0; i < diff.comparisons.size(); i++) {
      ObjectNode ids = json.path("comparisons").path(i).withObjectProperty("ids");
      for (PairTransition transition : PairTransition.values()) {
        diff.comparisons
            .get(i)
            .idsByTransition
            .get(transition)
            .forEach(ids.putArray(Json.name(transition))::add);
      }
    }
    return json;
  }

  static ObjectNode buildStatistics(RunDiff diff) {
    ObjectNode json = JsonTree.createObject().put("format_version", FORMAT_VERSION);
    json.put("baseline", diff.getBaseline().name()).put("pairs", diff.sharedIds.size());
    json.put("right_means", diff.describeAcceptanceRule(UnaryOperator.identity()));
    DiffWarnings.of(diff, UnaryOperator.identity()).forEach(json.putArray("warnings")::add);
    ArrayNode leaderboard = json.putArray("leaderboard");
    List<Leaderboard.Row> rows = Leaderboard.of(diff);
    rows.forEach(row -> putRow(leaderboard.addObject(), row));
    json.put("cluster_by", diff.getBaseline().run().getClusterField().name());
    json.put("clusters", diff.getClusterCount());
    ArrayNode pairwiseTests = json.putArray("pairwise");
    for (Leaderboard.PairwiseTest test : Leaderboard.testAllPairs(diff, rows)) {
      ObjectNode entry =
          pairwiseTests
              .addObject()
              .put("run", test.leadingRun())
              .put("against", test.trailingRun());
      putTest(entry, test.correctness(), test.correctness().computePValue());
      entry
          .put("adjusted_p", test.adjustedPValue())
          .put("significant", test.adjustedPValue() < RunDiff.SIGNIFICANCE_LEVEL);
    }
    ArrayNode comparisons = json.putArray("comparisons");
    for (BaselineComparison baselineComparison : diff.comparisons) {
      ObjectNode comparison = comparisons.addObject();
      putComparison(comparison, baselineComparison);
      comparison.put(
          "to_or_from_unknown",
          diff.usesVerdicts() ? baselineComparison.getUnknownTransitionCount() : 0);
    }
    return json;
  }

  private static void putRow(ObjectNode json, Leaderboard.Row row) {
    json.put("run", row.comparedRun().name()).put("rank", row.accuracy().rank());
    json.put("right", row.accuracy().value());
    SummaryJson.putInterval(json.putObject("confidence_interval"), row.interval());
    row.levels().forEach(json.putObject("levels")::put);
    SummaryJson.putAucTests(json, row.comparedRun().run().getSummary());
    putNumber(json, "p_over_next", row.pValue());
    Tally tally = row.comparedRun().tally();
    if (tally.hasVerdicts()) {
      json.putObject("accuracy")
          .put("low", tally.computeAccuracy().low())
          .put("high", tally.computeAccuracy().high());
      ObjectNode counts = json.putObject("counts");
      for (VerdictGroup group : VerdictGroup.values()) {
        counts.put(Json.name(group), group.countPairs(tally));
      }
    }
    ObjectNode metrics = json.putObject("metrics");
    row.metrics()
        .forEach((name, mean) ->
            metrics.putObject(name).put("mean", mean.value()).put("rank", mean.rank()));
  }

  private static void putComparison(ObjectNode json, BaselineComparison baselineComparison) {
    json.put("run", baselineComparison.candidate.name());
    json.put("conclusion", DiffText.formatConclusion(baselineComparison.correctness));
    ObjectNode counts = json.putObject("counts");
    for (PairTransition transition : PairTransition.values()) {
      counts.put(Json.name(transition), baselineComparison.idsByTransition.get(transition).size());
    }
    putTest(
        json.putObject("right"),
        baselineComparison.correctness,
        baselineComparison.correctness.computePValue());
    ObjectNode metrics = json.putObject("metrics");
    baselineComparison.metricTests.forEach(
        (name, test) -> putTest(metrics.putObject(name), test, test.computePValue()));
    ArrayNode slices = json.putArray("slices");
    for (BaselineComparison.SliceComparison slice : baselineComparison.compareSlices()) {
      ObjectNode entry = slices.addObject();
      entry.put("dimension", slice.dimension()).put("value", slice.value());
      putTest(entry, slice.correctness(), slice.pValue());
    }
  }

  private static void putTest(ObjectNode json, PairedTest test, double pValue) {
    json.put("pairs", test.getItemCount())
        .put("rose", test.getIncreaseCount())
        .put("fell", test.getDecreaseCount());
    putNumber(json, "before", test.getMeanBefore());
    putNumber(json, "after", test.getMeanAfter());
    SummaryJson.putInterval(json.putObject("confidence_interval"), test.computeChangeInterval());
    json.put("p", pValue).put("significant", pValue < RunDiff.SIGNIFICANCE_LEVEL);
  }

  private static void putNumber(ObjectNode json, String name, double value) {
    json.put(name, Double.isNaN(value) ? null : Double.valueOf(value));
  }
}
