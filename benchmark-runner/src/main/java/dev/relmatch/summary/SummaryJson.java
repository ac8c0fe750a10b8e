package dev.relmatch.summary;

import dev.relmatch.UnknownCause;
import dev.relmatch.Verdict;
import dev.relmatch.exec.witness.DiffersOn;
import dev.relmatch.json.Json;
import dev.relmatch.stats.AucTest;
import dev.relmatch.stats.Interval;
import dev.relmatch.stats.LabelledScores;
import dev.relmatch.suite.JsonTree;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the totals of {@code summary.json}. */
public final class SummaryJson {
  private SummaryJson() {}

  public static ObjectNode of(Summary summary) {
    ObjectNode json = JsonTree.createObject();
    summary.getDialects().forEach(json.putArray("dialects")::add);
    Tally total = summary.getTotal();
    putTally(json, total);
    if (total.hasVerdicts()) {
      ObjectNode interval = json.putObject("confidence_interval");
      putInterval(interval, summary.getCorrectness().computeProportionInterval());
      interval.put("cluster_by", summary.getClusterField().name());
      interval.put("clusters", summary.getCorrectness().getClusterCount());
    }
    ObjectNode kinds = json.putObject("differs_on");
    for (DiffersOn kind : DiffersOn.values()) {
      kinds.put(Json.name(kind), total.getCount(kind));
    }
    summary.getRelaxationGains().getCounts().forEach(json.putObject("relaxations")::put);
    ObjectNode causes = json.putObject("unknown_causes");
    for (UnknownCause cause : UnknownCause.values()) {
      causes.put(Json.name(cause), total.getCount(cause));
    }
    ObjectNode metrics = json.putObject("metrics");
    summary
        .getMetrics()
        .forEach(metric -> putMetric(metrics.putObject(metric.getName()), metric, total));
    putLevels(json.putObject("slices"), summary);
    summary.getSchemaWarnings().forEach(json.putArray("schema_warnings")::add);
    json.put("labelled", summary.getLabelledCount());
    putAucTests(json, summary);
    ArrayNode contradicted = json.putArray("contradicted_labels");
    for (Summary.Contradiction contradiction : summary.getContradictions()) {
      ObjectNode entry = contradicted.addObject().put("id", contradiction.id());
      entry.put("label", contradiction.label() ? 1 : 0);
      entry.put(
          "verdict", Json.name(contradiction.label() ? Verdict.DIFFERENT : Verdict.EQUIVALENT));
      if (contradiction.differsOn() != null) {
        entry.put("differs_on", Json.name(contradiction.differsOn()));
      }
    }
    return json;
  }

  /** Writes the field {@code auc_tests}. */
  public static void putAucTests(ObjectNode json, Summary summary) {
    ArrayNode tests = json.putArray("auc_tests");
    for (AucComparisons.AucComparison comparison : summary.compareAucs()) {
      AucTest.AucDifference difference = comparison.difference();
      ObjectNode test = tests.addObject();
      test.put("first", comparison.firstMetric()).put("second", comparison.secondMetric());
      test.put("pairs", difference.itemCount());
      test.put("first_auc", difference.firstAuc()).put("second_auc", difference.secondAuc());
      putInterval(test.putObject("confidence_interval"), difference.interval());
      test.put("p", difference.pValue()).put("adjusted_p", comparison.adjustedPValue());
    }
  }

  private static void putTally(ObjectNode json, Tally tally) {
    json.put("pairs", tally.getPairCount());
    if (tally.hasVerdicts()) {
      putInterval(json.putObject("accuracy"), tally.computeAccuracy());
    } else {
      json.putNull("accuracy");
    }
    json.put("approved", tally.countApproved());
    ObjectNode verdicts = json.putObject("verdicts");
    for (Verdict verdict : Verdict.values()) {
      verdicts.put(Json.name(verdict), tally.getCount(verdict));
    }
  }

  private static void putLevels(ObjectNode json, Summary summary) {
    summary
        .getLevels()
        .forEach((dimension, tallies) ->
            tallies.forEach((level, tally) -> {
              ObjectNode slice = json.withObjectProperty(dimension).putObject(level);
              putTally(slice, tally);
              ObjectNode means = slice.putObject("means");
              for (MetricSummary metric : summary.getMetrics()) {
                means.put(metric.getName(), metric.computeMean(tally));
              }
            }));
  }

  private static void putMetric(ObjectNode json, MetricSummary metric, Tally total) {
    json.put("mean", metric.computeMean(total));
    json.put("scored", total.getScoredCount(metric.getName()));
    json.put("threshold", metric.getInfo().threshold());
    json.put("accepted", metric.getAcceptedCount());
    if (total.hasVerdicts()) {
      json.put("accepted_but_refuted", metric.getAcceptedButRefutedCount());
      json.put("rejected_but_proved", metric.getRejectedButProvedCount());
      json.put("rejected_but_unknown", metric.getRejectedButUnknownCount());
    }
    json.put("fallbacks", metric.getFallbackCount());
    json.put("golds_failed", metric.getFailedGoldCount());
    json.put("golds_empty", metric.getEmptyGoldCount());
    metric
        .getLabelledScores()
        .ifPresent(scores -> putAgreement(json, scores, metric.getInfo().threshold()));
  }

  private static void putAgreement(ObjectNode json, LabelledScores scores, double threshold) {
    json.put("auc", scores.computeAuc());
    putInterval(json.putObject("auc_interval"), scores.computeAucInterval());
    json.put("kendall_tau", scores.computeKendallTau());
    json.put("spearman_rho", scores.computeSpearmanRho());
    json.put("label_accuracy", scores.computeAccuracy(threshold));
    json.put("false_accept_rate", scores.computeFalseAcceptRate(threshold));
    json.put("false_reject_rate", scores.computeFalseRejectRate(threshold));
  }

  public static void putInterval(ObjectNode json, Interval interval) {
    json.put("low", interval.low()).put("high", interval.high());
  }
}
