package dev.relmatch.report;

import static dev.relmatch.text.NumberFormatter.formatCount;
import static dev.relmatch.text.NumberFormatter.formatFixed;
import static dev.relmatch.text.NumberFormatter.formatPercent;
import static dev.relmatch.text.NumberFormatter.formatScore;

import dev.relmatch.summary.AgentSummary;
import dev.relmatch.summary.DialogueTotals;
import dev.relmatch.summary.FailureStage;
import dev.relmatch.summary.SampleTotals;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Set;

/** Formats the parts of an {@link AgentSummary} that apply to a run. */
public final class AgentText {
  private static final Set<Integer> LISTED_K = Set.of(1, 2, 3, 4, 5, 10, 20, 50, 100);

  private AgentText() {}

  public static void write(AgentSummary summary, Document document) {
    writeCalls(summary, document);
    if (!summary.getSamples().isEmpty()) {
      writeSamples(summary.getSamples(), document);
    }
    if (!summary.getDialogues().isEmpty()) {
      writeDialogues(summary.getDialogues(), document);
    }
    if (!summary.getStages().isEmpty()) {
      document.addHeading("Which stage failed");
      document.addTable(
          List.of("stage", "wrong pairs", "meaning"),
          List.of(
              List.of(
                  "retrieval",
                  formatCount(summary.getStages().count(FailureStage.RETRIEVAL)),
                  "a table or column of the gold was not retrieved"),
              List.of(
                  "generation",
                  formatCount(summary.getStages().count(FailureStage.GENERATION)),
                  "all of them were retrieved")));
    }
  }

  private static void writeCalls(AgentSummary summary, Document document) {
    AgentSummary.CallTotals totals = summary.computeCallTotals();
    if (totals.callCount() == 0) {
      return;
    }
    document.addHeading("Calls of the agent");
    document.addTable(
        List.of("calls", "failed", "median s", "95th percentile s", "tokens", "cost"),
        List.of(
            List.of(
                formatCount(totals.callCount()),
                formatCount(totals.failedCount()),
                formatScore(totals.medianLatencyMillis() / 1000),
                formatScore(totals.p95LatencyMillis() / 1000),
                totals.tokenCount() == null ? "-" : formatCount(totals.tokenCount()),
                totals.cost() == null ? "-" : formatFixed(totals.cost(), 4))));
    summary
        .findFirstError()
        .ifPresent(error ->
            document.addWarning(
                "Repeat eval to retry the failed calls. The first: " + document.quote(error)));
  }

  private static void writeSamples(SampleTotals samples, Document document) {
    document.addHeading("Samples");
    document.addParagraph(
        "Mean accuracy %s. The figures above are of each pair's first sample.\nBy proof, two samples agree %s of the time, and all agree in %s of the pairs."
            .formatted(
                formatPercent(samples.computeMeanAccuracy()),
                formatPercent(samples.computeAgreement()),
                formatPercent(samples.computeUnanimity())));
    List<SampleTotals.PassRate> rates = samples.computePassRates();
    document.addTable(
        List.of("k", "pairs", "pass@k", "pass^k"),
        rates.stream()
            .filter(rate -> LISTED_K.contains(rate.k()) || rate.k() == rates.size())
            .map(rate ->
                List.of(
                    formatCount(rate.k()),
                    formatCount(rate.pairCount()),
                    formatPercent(rate.passAtK()),
                    formatPercent(rate.passPowerK())))
            .toList());
  }

  private static void writeDialogues(DialogueTotals dialogues, Document document) {
    List<List<String>> rows = new ArrayList<>();
    dialogues
        .getCorrectnessByTurn()
        .forEach((turn, correctness) -> rows.add(formatRow("turn " + turn, correctness)));
    rows.add(formatRow("whole dialogue", dialogues.computeDialogueCorrectness()));
    document.addHeading("Dialogues");
    document.addTable(List.of("part", "count", "accuracy"), rows);
  }

  private static List<String> formatRow(String name, DoubleSummaryStatistics correctness) {
    return List.of(
        name, formatCount(correctness.getCount()), formatPercent(correctness.getAverage()));
  }
}
