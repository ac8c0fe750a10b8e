package dev.relmatch.diff;

import static dev.relmatch.text.NumberFormatter.formatCount;
import static dev.relmatch.text.NumberFormatter.formatPValue;
import static dev.relmatch.text.NumberFormatter.formatPercent;
import static dev.relmatch.text.NumberFormatter.formatScore;

import dev.relmatch.report.Document;
import dev.relmatch.report.StatisticsText;
import dev.relmatch.stats.PairedTest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Formats a comparison as text and tables, for a terminal or a pull-request comment. */
public final class DiffText {
  private static final int MAX_SLICES = 5;

  private final RunDiff diff;
  private final Document document;
  private final int maxPairs;

  private DiffText(RunDiff diff, Document document, int maxPairs) {
    this.diff = diff;
    this.document = document;
    this.maxPairs = maxPairs;
  }

  /**
   * Writes the comparison, listing at most {@code maxPairs} broken and {@code maxPairs} fixed pairs
   * per run.
   */
  public static void write(RunDiff diff, Document document, int maxPairs) {
    var text = new DiffText(diff, document, maxPairs);
    if (diff.comparisons.size() > 1) {
      new LeaderboardTables(diff).writeAll(document);
    }
    diff.comparisons.forEach(text::writeComparison);
  }

  private void writeComparison(BaselineComparison comparison) {
    PairedTest correctness = comparison.correctness;
    boolean isOnlyComparison = diff.comparisons.size() == 1;
    document.addHeading(
        "%s against %s: %s fixed, %s broken"
            .formatted(
                document.quote(comparison.candidate.name()),
                document.quote(comparison.baseline.name()),
                formatCount(correctness.getIncreaseCount()),
                formatCount(correctness.getDecreaseCount())));
    if (isOnlyComparison) {
      DiffWarnings.of(diff, document::quote).forEach(document::addWarning);
    }
    document.addParagraph(
        "%s\nOf %s, %s stayed right and %s stayed wrong.%s"
            .formatted(
                formatConclusion(correctness),
                formatCount(correctness.getItemCount(), "pair"),
                formatCount(comparison.idsByTransition.get(PairTransition.STILL_RIGHT).size()),
                formatCount(comparison.idsByTransition.get(PairTransition.STILL_WRONG).size()),
                isOnlyComparison
                    ? " Right means " + diff.describeAcceptanceRule(document::quote) + "."
                    : ""));
    int refutedCount = comparison.idsByTransition.get(PairTransition.REFUTED).size();
    if (refutedCount > 0) {
      document.addParagraph(
          "Fell from unknown to different or invalid: " + formatCount(refutedCount, "pair") + ".");
    }
    if (diff.usesVerdicts() && comparison.getUnknownTransitionCount() > 0) {
      document.addParagraph(
          "Fixed or broken only by a move to or from unknown: "
              + formatCount(comparison.getUnknownTransitionCount(), "pair")
              + ".");
    }
    writeMetrics(comparison);
    if (maxPairs > 0) {
      writeSlices(comparison);
      writePairs(comparison);
    }
  }

  static String formatConclusion(PairedTest correctness) {
    if (correctness.getIncreaseCount() + correctness.getDecreaseCount() == 0) {
      return "No pair changed between right and wrong.";
    } else if (correctness.computePValue() >= RunDiff.SIGNIFICANCE_LEVEL) {
      return "No clear change: chance could explain the difference.";
    }
    return (correctness.getMeanChange() > 0 ? "Better" : "Worse")
        + ", by more than chance would explain.";
  }

  private void writeMetrics(BaselineComparison comparison) {
    PairedTest correctness = comparison.correctness;
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "right",
            formatPercent(correctness.getMeanBefore()),
            formatPercent(correctness.getMeanAfter()),
            prependSign(formatPercent(correctness.getMeanChange()), correctness),
            StatisticsText.formatPercentInterval(correctness.computeChangeInterval()),
            formatPValue(correctness.computePValue()),
            formatCount(correctness.getItemCount())));
    comparison.metricTests.forEach((name, test) ->
        rows.add(
            List.of(
                document.quote(name),
                formatScore(test.getMeanBefore()),
                formatScore(test.getMeanAfter()),
                prependSign(formatScore(test.getMeanChange()), test),
                test.getItemCount() == 0
                    ? "-"
                    : StatisticsText.formatScoreInterval(test.computeChangeInterval()),
                formatPValue(test.getItemCount() == 0 ? Double.NaN : test.computePValue()),
                formatCount(test.getItemCount()))));
    document.addTable(
        List.of("measure", "before", "after", "change", "95% CI", "p", "pairs"), rows);
    if (diff.comparisons.size() == 1) {
      document.addParagraph(
          "Intervals and tests use " + diff.describeClusters(document::quote) + ".");
    }
  }

  private void writeSlices(BaselineComparison comparison) {
    List<List<String>> rows =
        comparison.compareSlices().stream()
            .filter(slice ->
                slice.correctness().getIncreaseCount() != slice.correctness().getDecreaseCount())
            .sorted(
                Comparator.<BaselineComparison.SliceComparison>comparingDouble(
                        slice -> slice.correctness().computePValue())
                    .thenComparingDouble(slice -> -Math.abs(slice.correctness().getMeanChange())))
            .limit(maxPairs == Integer.MAX_VALUE ? maxPairs : MAX_SLICES)
            .map(slice ->
                List.of(
                    document.quote(slice.dimension() + ": " + slice.value()),
                    formatCount(slice.correctness().getItemCount()),
                    formatCount(slice.correctness().getIncreaseCount()),
                    formatCount(slice.correctness().getDecreaseCount()),
                    prependSign(
                        formatPercent(slice.correctness().getMeanChange()), slice.correctness()),
                    StatisticsText.formatPercentInterval(
                        slice.correctness().computeChangeInterval()),
                    formatPValue(slice.pValue())))
            .toList();
    if (!rows.isEmpty()) {
      document.addTable(
          List.of("clearest changes", "pairs", "fixed", "broken", "change", "95% CI", "adjusted p"),
          rows);
    }
  }

  private void writeRegressions(String title, List<BaselineComparison.Regression> regressions) {
    List<List<String>> rows =
        regressions.stream()
            .limit(maxPairs)
            .map(regression ->
                List.of(
                    document.quote(regression.id()),
                    regression.verdict(),
                    document.quote(regression.reason())))
            .toList();
    if (!rows.isEmpty()) {
      document.addTable(
          List.of(title + formatTruncationSuffix(regressions.size()), "now", "why"), rows);
    }
  }

  private void writePairs(BaselineComparison comparison) {
    writeRegressions("broken", comparison.regressions.get(PairTransition.BROKEN));
    writeRegressions("was unknown", comparison.regressions.get(PairTransition.REFUTED));
    List<String> fixedIds = comparison.idsByTransition.get(PairTransition.FIXED);
    if (!fixedIds.isEmpty()) {
      List<String> listedIds = fixedIds.stream().limit(maxPairs).map(document::quote).toList();
      document.addParagraph(
          "Fixed" + formatTruncationSuffix(fixedIds.size()) + ": " + String.join(", ", listedIds));
    }
  }

  private String formatTruncationSuffix(int pairCount) {
    return pairCount > maxPairs ? " (" + maxPairs + " of " + formatCount(pairCount) + ")" : "";
  }

  private static String prependSign(String change, PairedTest test) {
    return test.getMeanChange() > 0 ? "+" + change : change;
  }
}
