package dev.relmatch.bench;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.relmatch.cli.ExitStatus;
import dev.relmatch.cli.Terminal;
import dev.relmatch.text.NumberFormatter;
import dev.relmatch.text.TextTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "load",
    description =
        "Many clients on one server, with malformed and oversized requests mixed in. Linux only.")
final class LoadBench implements Callable<Integer> {
  private static final int MEMORY_SAMPLE_COUNT = 10;
  private static final int BATCH_SIZE = 20;
  private static final String FAILED_PREFIX = "FAILED ";
  private static final String OVERSIZE_PADDING = " ".repeat(9 << 20);

  @Spec private CommandSpec spec;
  @Mixin private DataDirectory data;

  @Option(names = "--clients", paramLabel = "N", description = "Default: 32.")
  private int clientCount = 32;

  @Option(names = "--seconds", paramLabel = "N", description = "Default: 300.")
  private int seconds = 300;

  private final Multiset<String> outcomes = ConcurrentHashMultiset.create();
  private volatile boolean stopped;

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<String> memorySamples = new ArrayList<>();
    try (LoadedSet set = LoadedSet.of(data.getTrainPredictionSet());
        ServerProcess server = new ServerProcess()) {
      List<String> requests = server.prepareRequests(set);
      List<Thread> threads = new ArrayList<>();
      for (int client = 0; client < clientCount; client++) {
        Random random = new Random(client);
        threads.add(Thread.ofVirtual().unstarted(() -> sendUntilStopped(server, requests, random)));
      }
      threads.forEach(Thread::start);
      try {
        for (int sample = 0; sample < MEMORY_SAMPLE_COUNT; sample++) {
          Thread.sleep(seconds * 1000L / MEMORY_SAMPLE_COUNT);
          memorySamples.add(readResidentMebibytes(server.getPid()));
        }
      } finally {
        stopped = true;
      }
      for (Thread thread : threads) {
        thread.join();
      }
    }
    TextTable table = new TextTable("requests", "count");
    new TreeSet<>(outcomes)
        .forEach(kind -> table.addRow(kind, NumberFormatter.formatCount(outcomes.count(kind))));
    Terminal out = Terminal.forStdout(spec);
    out.print(table);
    out.print("Resident memory at each tenth, in MiB: " + String.join(" ", memorySamples));
    return outcomes.stream().anyMatch(kind -> kind.startsWith(FAILED_PREFIX))
        ? ExitStatus.FAILED
        : ExitStatus.SUCCESS;
  }

  private void sendUntilStopped(ServerProcess server, List<String> requests, Random random) {
    while (!stopped) {
      int startIndex = random.nextInt(requests.size() - BATCH_SIZE);
      String pair = requests.get(startIndex);
      int kind = random.nextInt(200);
      if (kind == 0) {
        sendRequest(server, "oversized", "v1/compare", pair + OVERSIZE_PADDING, 413);
      } else if (kind < 20) {
        sendRequest(
            server,
            "malformed",
            "v1/compare",
            pair.substring(0, random.nextInt(pair.length())),
            400);
      } else if (kind < 40) {
        sendRequest(
            server,
            "good batch",
            "v1/batch",
            ServerProcess.buildBatchBody(requests.subList(startIndex, startIndex + BATCH_SIZE)),
            200);
      } else {
        sendRequest(server, "good pair", "v1/compare", pair, 200);
      }
    }
  }

  private void sendRequest(
      ServerProcess server, String kind, String route, String body, int expectedStatus) {
    try {
      int status = server.post(route, body).statusCode();
      outcomes.add((status == expectedStatus ? "" : FAILED_PREFIX) + kind + ", status " + status);
    } catch (IOException | InterruptedException e) {
      outcomes.add(FAILED_PREFIX + kind + ", " + e);
    }
  }

  private static String readResidentMebibytes(long pid) throws IOException {
    String line =
        Files.readAllLines(Path.of("/proc", Long.toString(pid), "status")).stream()
            .filter(entry -> entry.startsWith("VmRSS"))
            .findFirst()
            .orElseThrow();
    return Long.toString(Long.parseLong(line.replaceAll("\\D", "")) >> 10);
  }
}
