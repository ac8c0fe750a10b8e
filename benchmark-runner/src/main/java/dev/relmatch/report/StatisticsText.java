package dev.relmatch.report;

import static dev.relmatch.text.NumberFormatter.formatCount;
import static dev.relmatch.text.NumberFormatter.formatPValue;
import static dev.relmatch.text.NumberFormatter.formatPercent;
import static dev.relmatch.text.NumberFormatter.formatScore;

import dev.relmatch.run.Run;
import dev.relmatch.stats.AucTest;
import dev.relmatch.stats.ClusteredMean;
import dev.relmatch.stats.Interval;
import dev.relmatch.summary.AucComparisons;
import dev.relmatch.summary.ClusterField;
import dev.relmatch.summary.RelaxationGains;
import dev.relmatch.summary.Summary;
import dev.relmatch.summary.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Formats confidence intervals and tests. Intervals have brackets, unlike the range of unknown. */
public final class StatisticsText {
  private StatisticsText() {}

  /** Such as {@code [41.2%, 45.0%]}. */
  public static String formatPercentInterval(Interval interval) {
    return "[" + formatPercent(interval.low()) + ", " + formatPercent(interval.high()) + "]";
  }

  /** Such as {@code [-0.012, 0.045]}. */
  public static String formatScoreInterval(Interval interval) {
    return "[" + formatScore(interval.low()) + ", " + formatScore(interval.high()) + "]";
  }

  /** Such as {@code 564 clusters by gold}. */
  public static String describeClusters(
      int clusterCount, ClusterField field, UnaryOperator<String> quote) {
    return formatCount(clusterCount, "cluster") + " by " + quote.apply(field.name());
  }

  /** Describes the two uncertainties of a run's accuracy, one per line. */
  public static String describeUncertainty(Summary summary, UnaryOperator<String> quote) {
    Tally total = summary.getTotal();
    ClusteredMean correctness = summary.getCorrectness();
    int unknownCount = VerdictGroup.UNKNOWN.countPairs(total);
    return "95%% confidence interval %s, from %s."
            .formatted(
                formatPercentInterval(correctness.computeProportionInterval()),
                describeClusters(correctness.getClusterCount(), summary.getClusterField(), quote))
        + (unknownCount == 0
            ? ""
            : "\nWith %s counted as right, it would be %s."
                .formatted(
                    formatCount(unknownCount, "unknown pair"),
                    formatPercent(total.computeAccuracy().high())));
  }

  /** Adds a table of what each relaxation would add to strict accuracy, if any would. */
  public static void writeRelaxationGains(Summary summary, Document document) {
    List<List<String>> rows = summary.getRelaxationGains().formatRows(summary.getTotal());
    if (!rows.isEmpty()) {
      document.addHeading("What relaxations would add");
      document.addTable(RelaxationGains.HEADER, rows);
    }
  }

  /** Adds a table of the paired tests of the metrics' AUCs, if {@code run} has labels. */
  public static void writeAucTests(Run run, String runName, Document document) {
    List<List<String>> rows = new ArrayList<>();
    for (AucComparisons.AucComparison comparison : run.getSummary().compareAucs()) {
      AucTest.AucDifference difference = comparison.difference();
      rows.add(
          List.of(
              document.quote(comparison.firstMetric()),
              document.quote(comparison.secondMetric()),
              formatCount(difference.itemCount()),
              formatScore(difference.firstAuc()),
              formatScore(difference.secondAuc()),
              formatScore(difference.firstAuc() - difference.secondAuc()),
              formatScoreInterval(difference.interval()),
              formatPValue(comparison.adjustedPValue())));
    }
    if (!rows.isEmpty()) {
      document.addHeading("AUCs against the labels of " + document.quote(runName));
      document.addTable(
          List.of(
              "first metric",
              "second metric",
              "pairs",
              "first AUC",
              "second AUC",
              "difference",
              "95% CI",
              "adjusted p"),
          rows);
    }
  }
}
