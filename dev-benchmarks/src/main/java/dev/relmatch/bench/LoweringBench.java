package dev.relmatch.bench;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.relmatch.bench.lowering.RelNodeValidator;
import dev.relmatch.bench.lowering.RoundTripChecker;
import dev.relmatch.bench.lowering.RoundTripChecker.Agreement;
import dev.relmatch.bench.lowering.RoundTripChecker.RoundTrip;
import dev.relmatch.cli.ExitStatus;
import dev.relmatch.cli.Terminal;
import dev.relmatch.graph.ReferenceGraph;
import dev.relmatch.graph.approximate.ApproximateNormalizer;
import dev.relmatch.graph.relnode.LoweredQuery;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.canonical.Canonical;
import dev.relmatch.sql.canonical.Normalizer;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.text.NumberFormatter;
import dev.relmatch.text.TextTable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "lowering",
    description =
        "The share of plans that get a valid RelNode, and whether it keeps their meaning.")
final class LoweringBench implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private DataDirectory data;

  @Option(
      names = "--run-every",
      paramLabel = "N",
      description = "Print every Nth SQLite plan back to SQL and run it. Default: 25.")
  private int runInterval = 25;

  private final Multiset<Agreement> agreements = HashMultiset.create();
  private int planCount;
  private int validCount;

  @Override
  public Integer call() throws IOException {
    TextTable table =
        new TextTable(
            "set",
            "dialect",
            "plans",
            "valid RelNodes",
            "same rows",
            "other rows",
            "no evidence",
            "not printed");
    boolean failed = false;
    for (DataDirectory.PairSet set : data.getQuerySets()) {
      for (Map.Entry<String, Map<String, Set<String>>> dialect : set.readQueries().entrySet()) {
        agreements.clear();
        planCount = 0;
        validCount = 0;
        for (Map.Entry<String, Set<String>> database : dialect.getValue().entrySet()) {
          String ddl = Files.readString(set.schemas().resolve(database.getKey() + ".sql"));
          List<String> sample =
              lowerQueries(
                  new Planner(SchemaReader.read(ddl, Dialects.named(dialect.getKey()))),
                  database.getValue());
          if (dialect.getKey().equals("sqlite") && !sample.isEmpty()) {
            runQueries(new Planner(SchemaReader.read(ddl)), sample);
          }
        }
        failed |= validCount < planCount || agreements.contains(Agreement.OTHER_ROWS);
        table.addRow(
            set.name(),
            dialect.getKey(),
            NumberFormatter.formatCount(planCount),
            NumberFormatter.formatCount(validCount),
            NumberFormatter.formatCount(agreements.count(Agreement.SAME_ROWS)),
            NumberFormatter.formatCount(agreements.count(Agreement.OTHER_ROWS)),
            NumberFormatter.formatCount(agreements.count(Agreement.NO_EVIDENCE)),
            NumberFormatter.formatCount(agreements.count(Agreement.NOT_PRINTED)));
      }
    }
    Terminal.forStdout(spec).print(table);
    return failed ? ExitStatus.FAILED : ExitStatus.SUCCESS;
  }

  /** Lowers each plan that relmatch derives from {@code queries}; returns the queries to run. */
  private List<String> lowerQueries(Planner planner, Set<String> queries) {
    Normalizer normalizer = new Normalizer(planner);
    List<String> sample = new ArrayList<>();
    for (String sql : queries) {
      Canonical canonical;
      try {
        canonical = normalizer.normalize(planner.bind(sql));
      } catch (PlanningException _) {
        continue;
      }
      if (planCount++ % runInterval == 0) {
        sample.add(sql);
      }
      try {
        for (Query query :
            List.of(
                canonical.query(),
                canonical.original(),
                ApproximateNormalizer.normalize(canonical.query()))) {
          RelNodeValidator.validateTree(LoweredQuery.ofReadOnly(query).getRoot());
          ReferenceGraph.of(query);
        }
        validCount++;
      } catch (RuntimeException | AssertionError e) {
        Terminal.forStdout(spec).print(e + ": " + sql);
      }
    }
    return sample;
  }

  private void runQueries(Planner planner, List<String> queries) {
    try (RoundTripChecker checker = new RoundTripChecker(planner)) {
      for (String sql : queries) {
        RoundTrip roundTrip = checker.checkQuery(sql);
        agreements.add(roundTrip.agreement());
        if (roundTrip.agreement() == Agreement.OTHER_ROWS
            || roundTrip.agreement() == Agreement.NOT_PRINTED) {
          Terminal.forStdout(spec)
              .print(roundTrip.agreement() + ": " + sql + "\n" + roundTrip.detail());
        }
      }
    }
  }
}
