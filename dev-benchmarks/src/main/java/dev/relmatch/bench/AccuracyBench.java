package dev.relmatch.bench;

import dev.relmatch.Evaluator;
import dev.relmatch.Result;
import dev.relmatch.Settings;
import dev.relmatch.Verdict;
import dev.relmatch.cli.ExitStatus;
import dev.relmatch.cli.Terminal;
import dev.relmatch.exec.witness.DiffersOn;
import dev.relmatch.metric.Metric;
import dev.relmatch.stats.Interval;
import dev.relmatch.stats.LabelledScores;
import dev.relmatch.suite.Sources;
import dev.relmatch.suite.SuitePair;
import dev.relmatch.text.NumberFormatter;
import dev.relmatch.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "accuracy",
    description = "The verdicts on each data set, and every metric's AUC on Spider-pair dev.")
final class AccuracyBench implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private DataDirectory data;

  private final TextTable verdictTable =
      new TextTable(
          "set", "pairs", "proved", "refuted", "on edge data", "unknown", "invalid", "settled");

  @Override
  public Integer call() {
    List<DataDirectory.PairSet> sets = new ArrayList<>(List.of(data.getSpiderPairSet()));
    sets.addAll(data.getBirdSets());
    sets.addAll(List.of(data.getTrapSet(), data.getCalciteRewriteSet()));
    try (Evaluator evaluator = Evaluator.create()) {
      for (DataDirectory.PairSet source : sets) {
        try (LoadedSet set = LoadedSet.of(source)) {
          addVerdicts(set, set.evaluateAll(evaluator));
        }
      }
    }
    Terminal out = Terminal.forStdout(spec);
    out.print(verdictTable);
    out.printBlankLine();
    out.print(buildMetricTable());
    return ExitStatus.SUCCESS;
  }

  /** Adds one row for {@code set}, then one row per expected label that occurs in it. */
  private void addVerdicts(LoadedSet set, List<Result> results) {
    addRow(set.name(), results);
    Map<String, List<Result>> resultsByLabel = new TreeMap<>();
    for (int i = 0; i < results.size(); i++) {
      for (String label : getExpectedLabels(set.suitePairs().get(i))) {
        resultsByLabel.computeIfAbsent(label, _ -> new ArrayList<>()).add(results.get(i));
      }
    }
    resultsByLabel.forEach((label, groupResults) -> addRow("  " + label, groupResults));
  }

  private static List<String> getExpectedLabels(SuitePair pair) {
    List<String> labels = new ArrayList<>();
    if (pair.label() != null) {
      labels.add("label " + (pair.label() ? 1 : 0));
    }
    for (String tag : List.of("expect", "parseval")) {
      pair.tags().getOrDefault(tag, List.of()).forEach(value -> labels.add(tag + " " + value));
    }
    return labels;
  }

  private void addRow(String name, List<Result> results) {
    long provedCount = countMatches(results, result -> result.verdict() == Verdict.EQUIVALENT);
    long refutedCount = countMatches(results, result -> result.verdict() == Verdict.DIFFERENT);
    long unknownCount = countMatches(results, result -> result.verdict() == Verdict.UNKNOWN);
    long validCount = provedCount + refutedCount + unknownCount;
    verdictTable.addRow(
        name,
        NumberFormatter.formatCount(results.size()),
        NumberFormatter.formatCount(provedCount),
        NumberFormatter.formatCount(refutedCount),
        NumberFormatter.formatCount(
            refutedCount
                - countMatches(results, result -> result.differsOn() == DiffersOn.ORDINARY)),
        NumberFormatter.formatCount(unknownCount),
        NumberFormatter.formatCount(results.size() - validCount),
        NumberFormatter.formatPercent((provedCount + refutedCount) / (double) validCount));
  }

  private TextTable buildMetricTable() {
    String[] metricNames =
        Evaluator.availableMetrics().stream()
            .filter(metric -> !metric.needs().contains(Metric.Need.QUESTION))
            .map(Metric::name)
            .toArray(String[]::new);
    Sources databases = Sources.NONE.withDatabases(data.resolve("spider/database").toString());
    TextTable table =
        new TextTable("metric", "AUC", "95% interval", "tau", "rho", "AUC without data");
    try (Evaluator evaluator = Evaluator.create(Settings.DEFAULT.withMetrics(metricNames));
        LoadedSet withData = LoadedSet.of(data.getSpiderPairSet(), databases);
        LoadedSet schemaOnly = LoadedSet.of(data.getSpiderPairSet())) {
      List<Result> results = withData.evaluateAll(evaluator);
      List<Result> schemaResults = schemaOnly.evaluateAll(evaluator);
      for (Metric metric : evaluator.metrics(true)) {
        LabelledScores scores = groupScoresByLabel(withData, results, metric.name());
        Interval interval = scores.computeAucInterval();
        table.addRow(
            metric.name(),
            NumberFormatter.formatScore(scores.computeAuc()),
            NumberFormatter.formatScore(interval.low())
                + "-"
                + NumberFormatter.formatScore(interval.high()),
            NumberFormatter.formatScore(scores.computeKendallTau()),
            NumberFormatter.formatScore(scores.computeSpearmanRho()),
            metric.needs().contains(Metric.Need.DATABASE)
                ? "-"
                : NumberFormatter.formatScore(
                    groupScoresByLabel(schemaOnly, schemaResults, metric.name()).computeAuc()));
      }
    }
    return table;
  }

  private static LabelledScores groupScoresByLabel(
      LoadedSet set, List<Result> results, String metric) {
    return new LabelledScores(
        collectScores(set, results, metric, true), collectScores(set, results, metric, false));
  }

  /**
   * Returns the {@code metric} scores of the pairs with {@code label}; a null score counts as 0.
   */
  private static double[] collectScores(
      LoadedSet set, List<Result> results, String metric, boolean label) {
    return IntStream.range(0, results.size())
        .filter(i -> Objects.equals(set.suitePairs().get(i).label(), label))
        .mapToDouble(i -> Objects.requireNonNullElse(results.get(i).scores().get(metric), 0.0))
        .toArray();
  }

  private static long countMatches(List<Result> results, Predicate<Result> condition) {
    return results.stream().filter(condition).count();
  }
}
