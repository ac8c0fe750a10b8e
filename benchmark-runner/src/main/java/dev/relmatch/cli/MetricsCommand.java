package dev.relmatch.cli;

import dev.relmatch.Evaluator;
import dev.relmatch.json.Json;
import dev.relmatch.metric.Metric;
import dev.relmatch.text.NumberFormatter;
import dev.relmatch.text.TextTable;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Lists the metrics, including plugins on the class path. */
@Command(name = "metrics", description = "List the metrics that --metrics can name.")
@SuppressWarnings("NullAway.Init")
final class MetricsCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    var table = new TextTable("metric", "needs", "accepts from", "what it is");
    for (Metric metric : Evaluator.availableMetrics()) {
      table.addRow(
          metric.name(),
          String.join(", ", metric.needs().stream().sorted().map(Json::name).toList()),
          NumberFormatter.formatFixed(metric.threshold(), 2),
          metric.description());
    }
    table.formatLines().forEach(Terminal.forStdout(spec)::print);
    return ExitStatus.SUCCESS;
  }
}
