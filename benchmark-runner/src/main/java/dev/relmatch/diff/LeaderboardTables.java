package dev.relmatch.diff;

import static dev.relmatch.text.NumberFormatter.formatCount;
import static dev.relmatch.text.NumberFormatter.formatPValue;
import static dev.relmatch.text.NumberFormatter.formatPercent;
import static dev.relmatch.text.NumberFormatter.formatScore;

import dev.relmatch.report.CsvReport;
import dev.relmatch.report.Document;
import dev.relmatch.report.StatisticsText;
import dev.relmatch.report.VerdictGroup;
import dev.relmatch.summary.Tally;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the leaderboard as the tables of a document, or as CSV. */
public final class LeaderboardTables {
  private final RunDiff diff;
  private final List<Leaderboard.Row> rows;

  public LeaderboardTables(RunDiff diff) {
    this.diff = diff;
    this.rows = Leaderboard.of(diff);
  }

  /** Writes the ranking, and then the tables of {@link #writeDetails}. */
  public void writeAll(Document document) {
    document.addHeading("Leaderboard on " + formatCount(diff.sharedIds.size(), "pair"));
    DiffWarnings.of(diff, document::quote).forEach(document::addWarning);
    List<String> header = new ArrayList<>(List.of("rank", "run", "right", "95% CI"));
    if (diff.usesVerdicts()) {
      header.add("unknown");
    }
    diff.metrics.forEach(metric -> header.add(document.quote(metric.name())));
    List<List<String>> table = new ArrayList<>();
    for (Leaderboard.Row row : rows) {
      List<String> cells = createLeadingCells(row, document);
      cells.add(formatPercent(row.accuracy().value()));
      cells.add(StatisticsText.formatPercentInterval(row.interval()));
      if (diff.usesVerdicts()) {
        cells.add(formatPercent(computeUnknownFraction(row)));
      }
      row.metrics()
          .values()
          .forEach(mean -> cells.add(formatScore(mean.value()) + " (" + mean.rank() + ")"));
      table.add(cells);
    }
    document.addTable(header, table);
    document.addParagraph(
        "Right means %s. Intervals and tests use %s.\nEach mean counts a missing score as 0, and has its rank in parentheses."
            .formatted(
                diff.describeAcceptanceRule(document::quote),
                diff.describeClusters(document::quote)));
    writeDetails(document);
  }

  /** Writes the runs by difficulty, the tests of every two runs, and those of every two metrics. */
  void writeDetails(Document document) {
    writeLevels(document);
    writePairwiseTests(document);
    diff.comparedRuns.forEach(run -> StatisticsText.writeAucTests(run.run(), run.name(), document));
  }

  /** Writes one row per run, with unrounded fractions and its adjusted p-value against each run. */
  public void writeCsv(Writer out) throws IOException {
    List<String> header =
        new ArrayList<>(List.of("rank", "run", "pairs", "right", "ci_low", "ci_high", "unknown"));
    diff.idsByLevel.keySet().forEach(level -> header.add(diff.levelDimension + ":" + level));
    diff.metrics.forEach(metric -> header.add(metric.name()));
    rows.forEach(row -> header.add("adjusted_p:" + row.comparedRun().name()));
    Map<List<String>, Double> pValues = new HashMap<>();
    for (Leaderboard.PairwiseTest test : Leaderboard.testAllPairs(diff, rows)) {
      pValues.put(List.of(test.leadingRun(), test.trailingRun()), test.adjustedPValue());
      pValues.put(List.of(test.trailingRun(), test.leadingRun()), test.adjustedPValue());
    }
    List<List<?>> table = new ArrayList<>(List.of(header));
    for (Leaderboard.Row row : rows) {
      String name = row.comparedRun().name();
      List<@Nullable Object> cells =
          new ArrayList<>(
              List.of(
                  row.accuracy().rank(),
                  name,
                  diff.sharedIds.size(),
                  row.accuracy().value(),
                  row.interval().low(),
                  row.interval().high()));
      cells.add(diff.usesVerdicts() ? computeUnknownFraction(row) : null);
      cells.addAll(row.levels().values());
      row.metrics().values().forEach(mean -> cells.add(mean.value()));
      rows.forEach(other -> cells.add(pValues.get(List.of(name, other.comparedRun().name()))));
      table.add(cells);
    }
    CsvReport.writeRows(table, out);
  }

  private void writeLevels(Document document) {
    if (diff.idsByLevel.isEmpty()) {
      return;
    }
    List<String> header = new ArrayList<>(List.of("rank", "run"));
    diff.idsByLevel.forEach(
        (level, ids) -> header.add(document.quote(level) + " (" + formatCount(ids.size()) + ")"));
    List<List<String>> table = new ArrayList<>();
    for (Leaderboard.Row row : rows) {
      List<String> cells = createLeadingCells(row, document);
      row.levels().values().forEach(fraction -> cells.add(formatPercent(fraction)));
      table.add(cells);
    }
    document.addHeading("Right by " + diff.levelDimension);
    document.addTable(header, table);
  }

  private void writePairwiseTests(Document document) {
    document.addHeading("Differences between runs, with Holm's correction");
    document.addTable(
        List.of("run", "against", "lead", "95% CI", "p", "adjusted p"),
        Leaderboard.testAllPairs(diff, rows).stream()
            .map(test ->
                List.of(
                    document.quote(test.leadingRun()),
                    document.quote(test.trailingRun()),
                    formatPercent(test.correctness().getMeanChange()),
                    StatisticsText.formatPercentInterval(
                        test.correctness().computeChangeInterval()),
                    formatPValue(test.correctness().computePValue()),
                    formatPValue(test.adjustedPValue())))
            .toList());
  }

  private static List<String> createLeadingCells(Leaderboard.Row row, Document document) {
    return new ArrayList<>(
        List.of(formatCount(row.accuracy().rank()), document.quote(row.comparedRun().name())));
  }

  private static double computeUnknownFraction(Leaderboard.Row row) {
    Tally tally = row.comparedRun().tally();
    return tally.toFraction(VerdictGroup.UNKNOWN.countPairs(tally));
  }
}
