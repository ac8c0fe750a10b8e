package dev.relmatch.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.math.Quantiles;
import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.cli.ExitStatus;
import dev.relmatch.cli.Terminal;
import dev.relmatch.json.Json;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.text.NumberFormatter;
import dev.relmatch.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "growth", description = "How a pair's time grows with its schema and its joins.")
final class GrowthBench implements Callable<Integer> {
  private static final int PAIR_COUNT = 100;

  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    TextTable table =
        new TextTable(
            "tables", "joined", "first pair ms", "right pair ms", "wrong pair ms", "verdicts");
    try (Evaluator evaluator = Evaluator.create()) {
      for (int warmUp = 0; warmUp < 10; warmUp++) {
        measureLatency(evaluator, 20, 2 + warmUp % 4);
      }
      for (int[] size : new int[][] {{20, 2}, {500, 2}, {20, 5}, {20, 10}, {20, 20}, {500, 20}}) {
        table.addRow(measureLatency(evaluator, size[0], size[1]));
      }
    }
    Terminal.forStdout(spec).print(table);
    return ExitStatus.SUCCESS;
  }

  /**
   * Returns a table row. The first pair's time includes DDL parsing; the other times are medians
   * over distinct pairs.
   */
  private static List<String> measureLatency(
      Evaluator evaluator, int tableCount, int joinedTableCount) {
    String ddl = buildChainDdl(tableCount);
    long start = System.nanoTime();
    Schema schema = SchemaReader.read(ddl);
    evaluator.evaluate(
        Pair.of(
            schema,
            buildQuery(joinedTableCount, false, ">= 0"),
            buildQuery(joinedTableCount, true, "> 0")));
    double firstPairMillis = (System.nanoTime() - start) / 1e6;
    List<Double> equivalentMillis = new ArrayList<>();
    List<Double> differentMillis = new ArrayList<>();
    TreeSet<String> verdicts = new TreeSet<>();
    for (int bound = 1; bound <= PAIR_COUNT; bound++) {
      boolean isEquivalent = bound % 2 == 0;
      String pred = buildQuery(joinedTableCount, true, "> " + (isEquivalent ? bound - 1 : bound));
      Pair pair = Pair.of(schema, buildQuery(joinedTableCount, false, ">= " + bound), pred);
      long pairStart = System.nanoTime();
      Result result = evaluator.evaluate(pair);
      (isEquivalent ? equivalentMillis : differentMillis)
          .add((System.nanoTime() - pairStart) / 1e6);
      verdicts.add(Json.name(result.verdict()));
    }
    return List.of(
        NumberFormatter.formatCount(tableCount),
        NumberFormatter.formatCount(joinedTableCount),
        NumberFormatter.formatFixed(firstPairMillis, 1),
        NumberFormatter.formatFixed(Quantiles.median().compute(equivalentMillis), 1),
        NumberFormatter.formatFixed(Quantiles.median().compute(differentMillis), 1),
        String.join(", ", verdicts));
  }

  /** Returns DDL for {@code tableCount} tables, each with a foreign key to its predecessor. */
  private static String buildChainDdl(int tableCount) {
    return IntStream.range(0, tableCount)
        .mapToObj(i ->
            "CREATE TABLE t%s (id INTEGER PRIMARY KEY, name TEXT, size INTEGER, parent INTEGER REFERENCES t%s (id));"
                .formatted(i, Math.max(0, i - 1)))
        .collect(joining("\n"));
  }

  private static String buildQuery(int joinedTableCount, boolean reversed, String condition) {
    int lastIndex = joinedTableCount - 1;
    StringBuilder from = new StringBuilder("t" + (reversed ? lastIndex : 0));
    for (int step = 1; step < joinedTableCount; step++) {
      int child = reversed ? joinedTableCount - step : step;
      from.append(
          " JOIN t%s ON t%s.parent = t%s.id"
              .formatted(reversed ? child - 1 : child, child, child - 1));
    }
    return "SELECT t0.name, t%s.name FROM %s WHERE t%s.size %s"
        .formatted(lastIndex, from, lastIndex, condition);
  }
}
