package dev.relmatch.report;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.common.io.CountingOutputStream;
import dev.relmatch.json.Json;
import dev.relmatch.run.Gates;
import dev.relmatch.run.Run;
import dev.relmatch.suite.AcceptancePolicy;
import dev.relmatch.summary.FailureStage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * Writes a run as one HTML page. The statistics cover every pair; the list of a large run is a
 * sample.
 */
public final class HtmlReport {
  /** The name of the approvals file that the page proposes if the run used none. */
  public static final String DEFAULT_APPROVALS_FILE = "approved.jsonl";

  private HtmlReport() {}

  /**
   * Writes the page to {@code file}.
   *
   * @param gates define which pairs are correct and which need a review
   * @param approvalsFile the target of the {@code approve} command that the page copies
   */
  public static void write(Run run, Gates gates, Path approvalsFile, Path file) {
    OutputFile.write(file, out -> write(run, gates, approvalsFile, out, PairEntryWriter.MAX_PAIRS));
  }

  static void write(Run run, Gates gates, Path approvalsFile, OutputStream out, int maxPairs)
      throws IOException {
    AcceptancePolicy acceptance = gates.getAcceptance();
    var countingStream = new CountingOutputStream(out);
    var entries = new PairEntryWriter(countingStream);
    var overview = new RunStatistics(run, acceptance, approvalsFile);
    Multiset<VerdictGroup> groupSizes = EnumMultiset.create(VerdictGroup.class);
    for (VerdictGroup group : VerdictGroup.values()) {
      groupSizes.add(group, group.countPairs(run.getSummary().getTotal()));
    }
    var sampler = new StratifiedSampler<>(groupSizes, maxPairs);
    HtmlPage.DataWriter pairs =
        json ->
            run.forEach((pair, result) -> {
              overview.add(pair, result);
              if (sampler.selectNext(VerdictGroup.of(result))) {
                entries.write(
                    json,
                    run,
                    pair,
                    result,
                    fields -> {
                      fields.writeBooleanProperty("accepted", acceptance.accepts(result));
                      writeName(fields, "review", gates.findReviewReason(pair, result));
                      writeName(fields, "stage", FailureStage.of(result, acceptance));
                    });
              }
            });
    HtmlPage.DataWriter statistics = overview::write;
    HtmlPage.REPORT.write(
        countingStream,
        run.getName(),
        List.of(Map.entry("pairs", pairs), Map.entry("overview", statistics)));
  }

  private static void writeName(JsonGenerator json, String field, @Nullable Enum<?> constant) {
    if (constant != null) {
      json.writeStringProperty(field, Json.name(constant));
    }
  }
}
