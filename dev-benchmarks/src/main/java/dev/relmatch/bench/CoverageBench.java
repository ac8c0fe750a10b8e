package dev.relmatch.bench;

import dev.relmatch.cli.ExitStatus;
import dev.relmatch.cli.Terminal;
import dev.relmatch.exec.PlannedSql;
import dev.relmatch.exec.engine.EngineProvider;
import dev.relmatch.exec.sandbox.Engine;
import dev.relmatch.exec.sandbox.EngineKind;
import dev.relmatch.exec.sandbox.Sandbox;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.text.NumberFormatter;
import dev.relmatch.text.TextTable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "coverage",
    description = "The share of the distinct queries that an engine accepts which get a plan.")
final class CoverageBench implements Callable<Integer> {
  /** Planning and validation counts for one data set in one dialect. */
  private static final class CoverageCounts {
    boolean hasNativeEngine;
    int queryCount;
    int acceptedCount;
    int plannedCount;
    int falseInvalidCount;
    int trueInvalidCount;
  }

  @Spec private CommandSpec spec;
  @Mixin private DataDirectory data;

  @Option(
      names = "--engine",
      paramLabel = "JDBC_URL",
      description =
          "A PostgreSQL or MySQL server that says which queries are accepted. May be repeated."
              + " In a dialect with no engine at hand, every query counts as accepted.")
  private List<String> urls = new ArrayList<>();

  @Option(names = "--misses", description = "Also print each accepted query that gets no plan.")
  private boolean printMisses;

  private final List<EngineProvider> engines = new ArrayList<>();
  private final TextTable table =
      new TextTable(
          "set",
          "dialect",
          "queries",
          "accepted",
          "planned",
          "share",
          "wrongly invalid",
          "refusals foreseen");

  @Override
  public Integer call() throws IOException {
    try {
      for (String url : urls) {
        engines.add(EngineProvider.open(url));
      }
      engines.add(EngineProvider.open(null));
      for (DataDirectory.PairSet set : data.getQuerySets()) {
        measureCoverage(set);
      }
    } finally {
      engines.forEach(EngineProvider::close);
    }
    Terminal.forStdout(spec).print(table);
    return ExitStatus.SUCCESS;
  }

  private void measureCoverage(DataDirectory.PairSet set) throws IOException {
    for (Map.Entry<String, Map<String, Set<String>>> dialect : set.readQueries().entrySet()) {
      CoverageCounts counts = new CoverageCounts();
      for (Map.Entry<String, Set<String>> database : dialect.getValue().entrySet()) {
        String ddl = Files.readString(set.schemas().resolve(database.getKey() + ".sql"));
        Planner planner = new Planner(SchemaReader.read(ddl, Dialects.named(dialect.getKey())));
        try (Sandbox sandbox = openNativeSandbox(planner)) {
          counts.hasNativeEngine = sandbox != null;
          for (String sql : database.getValue()) {
            countQuery(
                sql,
                planner,
                sandbox == null || sandbox.validateQuery(new PlannedSql(sql, null)).isEmpty(),
                counts);
          }
        }
      }
      table.addRow(
          set.name(),
          dialect.getKey(),
          NumberFormatter.formatCount(counts.queryCount),
          counts.hasNativeEngine
              ? NumberFormatter.formatCount(counts.acceptedCount)
              : "not checked",
          NumberFormatter.formatCount(counts.plannedCount),
          NumberFormatter.formatPercent(counts.plannedCount / (double) counts.acceptedCount),
          counts.hasNativeEngine ? NumberFormatter.formatCount(counts.falseInvalidCount) : "-",
          counts.hasNativeEngine
              ? counts.trueInvalidCount + " of " + (counts.queryCount - counts.acceptedCount)
              : "-");
    }
  }

  private @Nullable Sandbox openNativeSandbox(Planner planner) {
    for (EngineProvider candidate : engines) {
      Engine engine = candidate.getEngine(planner);
      if (engine.getKind() != EngineKind.INTERPRETER) {
        return engine.openSandbox();
      }
    }
    return null;
  }

  private void countQuery(String sql, Planner planner, boolean accepted, CoverageCounts counts) {
    counts.queryCount++;
    counts.acceptedCount += accepted ? 1 : 0;
    try {
      planner.bind(sql);
      counts.plannedCount += accepted ? 1 : 0;
    } catch (PlanningException error) {
      if (error.getKind() == PlanningException.Kind.INVALID) {
        counts.falseInvalidCount += accepted ? 1 : 0;
        counts.trueInvalidCount += accepted ? 0 : 1;
      }
      if (accepted && printMisses) {
        Terminal.forStdout(spec).print(error.getMessage() + ": " + sql);
      }
    }
  }
}
