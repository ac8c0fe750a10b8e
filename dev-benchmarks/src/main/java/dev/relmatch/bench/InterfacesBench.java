package dev.relmatch.bench;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import dev.relmatch.Evaluator;
import dev.relmatch.Result;
import dev.relmatch.Verdict;
import dev.relmatch.cli.ExitStatus;
import dev.relmatch.cli.Terminal;
import dev.relmatch.json.Json;
import dev.relmatch.run.Run;
import dev.relmatch.suite.JsonTree;
import dev.relmatch.suite.SuitePair;
import dev.relmatch.text.NumberFormatter;
import dev.relmatch.text.TextTable;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import tools.jackson.databind.json.JsonMapper;

@Command(
    name = "interfaces",
    description =
        "Spider-pair dev through the library, HTTP, MCP and the command: times, and whether they agree.")
final class InterfacesBench implements Callable<Integer> {
  private static final int BATCH_SIZE = 500;

  /** Sends a request and returns its results as JSON strings. */
  private interface Endpoint<T> {
    List<String> call(T request) throws IOException, InterruptedException;
  }

  @Spec private CommandSpec spec;
  @Mixin private DataDirectory data;

  private final TextTable table =
      new TextTable(
          "interface", "pairs/s", "median ms", "99% ms", "median refutation ms", "disagreements");
  private List<Result> expected = List.of();
  private long mismatchTotal;

  /**
   * Warms up each interface on a different data set, so that its code is JIT-compiled but its
   * caches miss.
   */
  @Override
  public Integer call() throws IOException, InterruptedException {
    try (LoadedSet set = LoadedSet.of(data.getSpiderPairSet());
        LoadedSet warmUp = LoadedSet.of(data.getTrainPredictionSet())) {
      measureLibrary(set, warmUp);
      measureHttp(set, warmUp);
      measureMcp(set);
    }
    measureCommand();
    Terminal.forStdout(spec).print(table);
    return mismatchTotal == 0 ? ExitStatus.SUCCESS : ExitStatus.FAILED;
  }

  private void measureLibrary(LoadedSet set, LoadedSet warmUp)
      throws IOException, InterruptedException {
    try (Evaluator evaluator = Evaluator.create()) {
      warmUp.evaluateAll(evaluator);
      long start = System.nanoTime();
      expected = set.evaluateAll(evaluator);
      String throughput = formatThroughput(System.nanoTime() - start);
      table.addRow("library, batches on all cores", throughput, "-", "-", "-", "-");
    }
    try (Evaluator evaluator = Evaluator.create()) {
      measureEndpoint(
          "library, one at a time",
          set.pairs(),
          pair -> List.of(Json.write(evaluator.evaluate(pair))));
    }
  }

  private void measureHttp(LoadedSet set, LoadedSet warmUp)
      throws IOException, InterruptedException {
    try (ServerProcess server = new ServerProcess()) {
      Endpoint<List<String>> batchEndpoint =
          requests -> {
            List<String> results = new ArrayList<>();
            JsonTree.read(server.post("v1/batch", ServerProcess.buildBatchBody(requests)).body())
                .path("results")
                .forEach(result -> results.add(JsonTree.toCompactString(result)));
            return results;
          };
      List<List<String>> warmUpBatches =
          Lists.partition(server.prepareRequests(warmUp), BATCH_SIZE);
      for (List<String> requests : warmUpBatches) {
        batchEndpoint.call(requests);
      }
      measureEndpoint(
          "HTTP, batches of " + BATCH_SIZE,
          Lists.partition(server.prepareRequests(set), BATCH_SIZE),
          batchEndpoint);
      // Repeats the warm-up batches to evict this set's plans from the cache.
      for (List<String> requests : warmUpBatches) {
        batchEndpoint.call(requests);
      }
      measureEndpoint(
          "HTTP, one at a time",
          server.prepareRequests(set),
          body -> List.of(server.post("v1/compare", body).body()));
    }
  }

  private void measureMcp(LoadedSet set) throws IOException, InterruptedException {
    ServerParameters server =
        ServerParameters.builder(Launcher.buildCommand().getFirst()).args("mcp").build();
    var transport = new StdioClientTransport(server, new JacksonMcpJsonMapper(new JsonMapper()));
    try (McpSyncClient client = McpClient.sync(transport).build()) {
      client.initialize();
      measureEndpoint(
          "MCP, one at a time, from cold",
          set.getPairsWithDdl(),
          pair ->
              List.of(
                  ((TextContent) client.callTool(buildToolRequest(pair)).content().getFirst())
                      .text()));
    }
  }

  private static CallToolRequest buildToolRequest(SuitePair pair) {
    Map<String, Object> arguments =
        Map.of(
            "schema", Objects.requireNonNull(pair.schema()),
            "gold", pair.golds().getFirst(),
            "pred", Objects.requireNonNull(pair.pred()));
    return CallToolRequest.builder("compare").arguments(arguments).build();
  }

  private void measureCommand() throws IOException, InterruptedException {
    try (Launcher launcher = new Launcher()) {
      measureEndpoint(
          "command, whole process",
          List.of(data.getSpiderPairSet()),
          set -> {
            Path runDirectory = launcher.resolveTempPath("run");
            launcher.timeCommand(
                Launcher.buildCommand(
                    "eval", set.pairs(), "--schemas", set.schemas(), "--out", runDirectory));
            return Files.readAllLines(runDirectory.resolve(Run.RESULTS_FILE));
          });
    }
  }

  private <T> void measureEndpoint(String name, List<T> requests, Endpoint<T> endpoint)
      throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>();
    List<Double> millis = new ArrayList<>();
    long start = System.nanoTime();
    for (T request : requests) {
      long requestStart = System.nanoTime();
      lines.addAll(endpoint.call(request));
      millis.add((System.nanoTime() - requestStart) / 1e6);
    }
    String throughput = formatThroughput(System.nanoTime() - start);
    long mismatchCount =
        IntStream.range(0, expected.size())
            .filter(
                i -> i >= lines.size() || !isSameResult(expected.get(i), Json.read(lines.get(i))))
            .count();
    mismatchTotal += mismatchCount;
    if (requests.size() < expected.size()) {
      table.addRow(name, throughput, "-", "-", "-", NumberFormatter.formatCount(mismatchCount));
      return;
    }
    List<Double> refutationMillis =
        IntStream.range(0, millis.size())
            .filter(i -> expected.get(i).verdict() == Verdict.DIFFERENT)
            .mapToObj(millis::get)
            .toList();
    table.addRow(
        name,
        throughput,
        formatPercentile(millis, 50),
        formatPercentile(millis, 99),
        formatPercentile(refutationMillis, 50),
        NumberFormatter.formatCount(mismatchCount));
  }

  private String formatThroughput(long nanos) {
    return NumberFormatter.formatCount(Math.round(expected.size() * 1e9 / nanos));
  }

  private static boolean isSameResult(Result left, Result right) {
    return left.verdict() == right.verdict()
        && left.scores().equals(right.scores())
        && Objects.equals(left.witness(), right.witness());
  }

  private static String formatPercentile(List<Double> values, int percent) {
    return NumberFormatter.formatFixed(Quantiles.percentiles().index(percent).compute(values), 1);
  }
}
