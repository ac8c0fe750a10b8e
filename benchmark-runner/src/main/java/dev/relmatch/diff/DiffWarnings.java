package dev.relmatch.diff;

import static dev.relmatch.text.NumberFormatter.formatCount;

import dev.relmatch.UnknownCause;
import dev.relmatch.run.Manifest;
import dev.relmatch.suite.JsonTree;
import dev.relmatch.summary.MetricInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/**
 * Warnings about differences between the runs, other than the predictions, that may explain a
 * change.
 */
final class DiffWarnings {
  private static final int MAX_EXAMPLES = 3;

  private final List<String> messages = new ArrayList<>();
  private final UnaryOperator<String> quote;

  private DiffWarnings(UnaryOperator<String> quote) {
    this.quote = quote;
  }

  /** Returns the warning messages, with user text escaped by {@code quote}. */
  static List<String> of(RunDiff diff, UnaryOperator<String> quote) {
    var warnings = new DiffWarnings(quote);
    diff.comparedRuns.forEach(comparedRun -> warnings.addExclusionWarnings(diff, comparedRun));
    diff.comparisons.forEach(warnings::addDifferenceWarnings);
    return warnings.messages;
  }

  private void addExclusionWarnings(RunDiff diff, ComparedRun comparedRun) {
    String name = quote.apply(comparedRun.name());
    List<String> ids =
        comparedRun.scoreIndex().getIds().stream()
            .filter(id -> !diff.isShared(comparedRun, id))
            .sorted()
            .toList();
    if (!ids.isEmpty()) {
      messages.add(
          "Left out, as another run lacks them: %s of %s (%s)."
              .formatted(formatCount(ids.size(), "pair"), name, formatExamples(ids)));
    }
    int failedCount = comparedRun.tally().getCount(UnknownCause.CALL_FAILED);
    if (failedCount > 0) {
      messages.add(
          "Counted as not right: %s of %s."
              .formatted(formatCount(failedCount, "failed call"), name));
    }
    List<String> metrics = new ArrayList<>();
    comparedRun.run().getManifest().metrics().forEach(metric -> metrics.add(metric.name()));
    metrics.removeAll(diff.metrics.stream().map(MetricInfo::name).toList());
    if (!metrics.isEmpty()) {
      messages.add(
          "Left out, as another run lacks them: %s of %s (%s)."
              .formatted(formatCount(metrics.size(), "metric"), name, formatExamples(metrics)));
    }
  }

  private void addDifferenceWarnings(BaselineComparison comparison) {
    String baselineName = quote.apply(comparison.baseline.name());
    String candidateName = quote.apply(comparison.candidate.name());
    String runNamesSuffix = " between " + baselineName + " and " + candidateName;
    addPairWarning("The gold differs" + runNamesSuffix, comparison.changedGoldIds);
    addPairWarning("The schema or dialect differs" + runNamesSuffix, comparison.changedSchemaIds);
    Manifest before = comparison.baseline.run().getManifest();
    Manifest after = comparison.candidate.run().getManifest();
    addValueWarning(
        "The version of relmatch differs" + runNamesSuffix, before.version(), after.version());
    if (!before.modelVersion().isEmpty() && !after.modelVersion().isEmpty()) {
      addValueWarning(
          "The model differs" + runNamesSuffix, before.modelVersion(), after.modelVersion());
    }
    if (!before.databaseFingerprint().equals(after.databaseFingerprint())) {
      messages.add("The databases differ" + runNamesSuffix + ".");
    }
    Set<String> settings = new TreeSet<>();
    settings.addAll(before.settings().propertyNames());
    settings.addAll(after.settings().propertyNames());
    settings.remove("metrics");
    settings.remove(Manifest.AGENT_SETTING);
    for (String setting : settings) {
      addValueWarning(
          "The setting " + quote.apply(setting) + " differs" + runNamesSuffix,
          formatValue(before.settings().path(setting)),
          formatValue(after.settings().path(setting)));
    }
  }

  private void addPairWarning(String prefix, List<String> ids) {
    if (!ids.isEmpty()) {
      messages.add(
          "%s in %s (%s).".formatted(prefix, formatCount(ids.size(), "pair"), formatExamples(ids)));
    }
  }

  private void addValueWarning(String prefix, String before, String after) {
    if (!before.equals(after)) {
      messages.add("%s: %s and %s.".formatted(prefix, quote.apply(before), quote.apply(after)));
    }
  }

  private String formatExamples(List<String> names) {
    return String.join(", ", names.stream().limit(MAX_EXAMPLES).map(quote).toList())
        + (names.size() > MAX_EXAMPLES ? ", ..." : "");
  }

  private static String formatValue(JsonNode value) {
    if (value.isMissingNode() || value.isNull()) {
      return "none";
    }
    return value.isContainer() ? JsonTree.toCompactString(value) : value.asString("");
  }
}
