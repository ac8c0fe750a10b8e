package dev.relmatch.summary;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.math.Quantiles;
import dev.relmatch.Result;
import dev.relmatch.json.Json;
import dev.relmatch.suite.AcceptancePolicy;
import dev.relmatch.suite.AgentCall;
import dev.relmatch.suite.JsonTree;
import dev.relmatch.suite.SuitePair;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The totals of a run's calls, samples, dialogues and failure stages. */
public final class AgentSummary {
  /**
   * The totals of the calls. Latencies are of those that succeeded, and NaN without any.
   *
   * @param tokenCount null if no reply reported it, as is {@code cost}
   */
  public record CallTotals(
      int callCount,
      int failedCount,
      double medianLatencyMillis,
      double p95LatencyMillis,
      @Nullable Long tokenCount,
      @Nullable Double cost) {}

  private final AcceptancePolicy acceptance;
  private final List<AgentCall> calls = new ArrayList<>();
  private final SampleTotals samples = new SampleTotals();
  private final DialogueTotals dialogues = new DialogueTotals();
  private final Multiset<FailureStage> stages = EnumMultiset.create(FailureStage.class);

  public AgentSummary(AcceptancePolicy acceptance) {
    this.acceptance = acceptance;
  }

  public void add(SuitePair pair, Result result) {
    calls.addAll(pair.trace().calls());
    samples.add(result, acceptance);
    dialogues.add(pair, acceptance.accepts(result));
    FailureStage stage = FailureStage.of(result, acceptance);
    if (stage != null) {
      stages.add(stage);
    }
  }

  public SampleTotals getSamples() {
    return samples;
  }

  public DialogueTotals getDialogues() {
    return dialogues;
  }

  public Multiset<FailureStage> getStages() {
    return Multisets.unmodifiableMultiset(stages);
  }

  public Optional<String> findFirstError() {
    return calls.stream().map(AgentCall::error).filter(Objects::nonNull).findFirst();
  }

  public CallTotals computeCallTotals() {
    double[] latencies =
        calls.stream()
            .filter(call -> call.error() == null)
            .mapToDouble(AgentCall::latencyMillis)
            .toArray();
    return new CallTotals(
        calls.size(),
        calls.size() - latencies.length,
        latencies.length == 0 ? Double.NaN : Quantiles.median().compute(latencies),
        latencies.length == 0 ? Double.NaN : Quantiles.percentiles().index(95).compute(latencies),
        calls.stream()
            .map(AgentCall::tokenCount)
            .filter(Objects::nonNull)
            .reduce(Long::sum)
            .orElse(null),
        calls.stream()
            .map(AgentCall::cost)
            .filter(Objects::nonNull)
            .reduce(Double::sum)
            .orElse(null));
  }

  /** Returns the fields of {@code summary.json} that apply to the run. */
  public ObjectNode toJson() {
    ObjectNode json = JsonTree.createObject();
    if (!calls.isEmpty()) {
      CallTotals totals = computeCallTotals();
      json.putObject("agent")
          .put("calls", totals.callCount)
          .put("failed_calls", totals.failedCount)
          .put("median_latency_ms", totals.medianLatencyMillis)
          .put("p95_latency_ms", totals.p95LatencyMillis)
          .put("tokens", totals.tokenCount)
          .put("cost", totals.cost);
    }
    if (!samples.isEmpty()) {
      ObjectNode entry =
          json.putObject("samples").put("mean_accuracy", samples.computeMeanAccuracy());
      entry
          .put("agreement", samples.computeAgreement())
          .put("unanimous", samples.computeUnanimity());
      for (SampleTotals.PassRate rate : samples.computePassRates()) {
        entry.put("pass@" + rate.k(), rate.passAtK()).put("pass^" + rate.k(), rate.passPowerK());
      }
    }
    if (!dialogues.isEmpty()) {
      ObjectNode entry =
          putAccuracy(json.putObject("dialogues"), dialogues.computeDialogueCorrectness());
      ObjectNode turns = entry.putObject("turns");
      dialogues
          .getCorrectnessByTurn()
          .forEach(
              (turn, correctness) -> putAccuracy(turns.putObject(turn.toString()), correctness));
    }
    if (!stages.isEmpty()) {
      for (FailureStage stage : FailureStage.values()) {
        json.withObjectProperty("failure_stages").put(Json.name(stage), stages.count(stage));
      }
    }
    return json;
  }

  private static ObjectNode putAccuracy(ObjectNode json, DoubleSummaryStatistics correctness) {
    return json.put("count", correctness.getCount()).put("accuracy", correctness.getAverage());
  }
}
