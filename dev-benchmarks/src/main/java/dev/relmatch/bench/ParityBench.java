package dev.relmatch.bench;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.Settings;
import dev.relmatch.cli.ExitStatus;
import dev.relmatch.cli.Terminal;
import dev.relmatch.suite.Catalog;
import dev.relmatch.suite.Sources;
import dev.relmatch.suite.SuitePair;
import dev.relmatch.text.TextTable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Command(
    name = "parity",
    description =
        "How often the leaderboards' metrics and hardness agree with the official scripts on four"
            + " systems' Spider predictions. Exits 1 if they ever disagree.")
final class ParityBench implements Callable<Integer> {
  private static final List<String> SYSTEMS = List.of("c3", "dail", "din", "resdsql");
  private static final String[] METRICS = {
    "spider-exec", "spider-exec-keep-distinct", "spider-exact-set", "bird-ex", "bird-soft-f1"
  };
  private static final String HARDNESS = "hardness";

  /** Absolute tolerance, since the expected scores are rounded. */
  private static final double TOLERANCE = 1e-4;

  @Spec private CommandSpec spec;
  @Mixin private DataDirectory data;

  private final List<String> mismatches = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    List<String> measures = new ArrayList<>(List.of(METRICS));
    measures.add(HARDNESS);
    List<String> header = new ArrayList<>(List.of("system", "pairs"));
    header.addAll(measures);
    TextTable table = new TextTable(header);
    Sources sources = Sources.NONE.withDatabases(data.resolve("spider/database").toString());
    try (Evaluator evaluator = Evaluator.create(Settings.DEFAULT.withMetrics(METRICS));
        Catalog catalog = new Catalog(sources)) {
      for (String system : SYSTEMS) {
        List<Result> results = evaluator.evaluateAll(readPairs(system, catalog));
        List<JsonNode> expected = readExpectedResults(system);
        List<String> row = new ArrayList<>(List.of(system, String.valueOf(results.size())));
        measures.forEach(
            measure -> row.add(String.valueOf(countMatches(measure, results, expected))));
        table.addRow(row);
      }
    }
    Terminal out = Terminal.forStdout(spec);
    out.print(table);
    mismatches.forEach(out::print);
    return mismatches.isEmpty() ? ExitStatus.SUCCESS : ExitStatus.FAILED;
  }

  private List<Pair> readPairs(String system, Catalog catalog) throws IOException {
    List<String> preds = Files.readAllLines(data.resolve("spider/predictions/" + system + ".txt"));
    List<Pair> pairs = new ArrayList<>();
    for (String line : Files.readAllLines(data.resolve("spider/gold.sql"))) {
      int tabIndex = line.lastIndexOf('\t');
      SuitePair pair = SuitePair.of(List.of(line.substring(0, tabIndex)), preds.get(pairs.size()));
      pairs.add(
          catalog.resolve(
              pair.withId(system + " " + pairs.size()).withDbId(line.substring(tabIndex + 1))));
    }
    return pairs;
  }

  private List<JsonNode> readExpectedResults(String system) throws IOException {
    return new JsonMapper()
        .readerFor(JsonNode.class)
        .<JsonNode>readValues(data.resolve("spider/expected/" + system + ".jsonl").toFile())
        .readAll();
  }

  private int countMatches(String measure, List<Result> results, List<JsonNode> expected) {
    int matchCount = 0;
    for (int index = 0; index < results.size(); index++) {
      Result result = results.get(index);
      JsonNode official = expected.get(index).required(measure.replace('-', '_'));
      Object actual =
          measure.equals(HARDNESS) ? result.slices().get(measure) : result.scores().get(measure);
      if (actual instanceof Double score
          ? Math.abs(score - official.asDouble()) < TOLERANCE
          : List.of(official.asString()).equals(actual)) {
        matchCount++;
      } else {
        mismatches.add(result.id() + ": " + measure + " is " + actual + ", officially " + official);
      }
    }
    return matchCount;
  }
}
