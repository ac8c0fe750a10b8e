package dev.relmatch.bench;

import dev.relmatch.cli.ExitStatus;
import dev.relmatch.cli.Terminal;
import dev.relmatch.exec.PlannedSql;
import dev.relmatch.exec.engine.EngineProvider;
import dev.relmatch.exec.witness.Witness;
import dev.relmatch.exec.witness.WitnessSearch;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.canonical.Canonical;
import dev.relmatch.sql.canonical.Normalizer;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.suite.Catalog;
import dev.relmatch.suite.Sources;
import dev.relmatch.suite.Suite;
import dev.relmatch.suite.SuitePair;
import dev.relmatch.text.NumberFormatter;
import dev.relmatch.text.TextTable;
import dev.relmatch.train.generate.Variant;
import dev.relmatch.train.generate.VariantGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "soundness",
    description =
        "The witness search, at a raised budget, on every proved pair of the data sets and of"
            + " generated near misses. Exits 1 if it refutes one.")
final class SoundnessBench implements Callable<Integer> {
  private static final long SEED = 4;
  private static final int VARIANTS_PER_GOLD = 8;
  private static final Duration SEARCH_TIMEOUT = Duration.ofSeconds(30);

  @Spec private CommandSpec spec;
  @Mixin private DataDirectory data;

  @Option(
      names = "--mutations",
      paramLabel = "N",
      description = "How many distinct near misses to generate. Default: ${DEFAULT-VALUE}.")
  int mutationCount = 100_000;

  @Option(
      names = "--budget",
      paramLabel = "TIMES",
      description = "The search's work, as a multiple of its usual. Default: ${DEFAULT-VALUE}.")
  double budget = 3;

  @Override
  public Integer call() {
    List<DataDirectory.PairSet> sets =
        new ArrayList<>(List.of(data.getTrapSet(), data.getSpiderPairSet()));
    sets.addAll(data.getBirdSets());
    sets.add(data.getCalciteRewriteSet());
    sets.add(data.getTrainPredictionSet());
    TextTable table = new TextTable("set", "pairs", "proved", "proved and refuted");
    int refutedCount = 0;
    for (DataDirectory.PairSet source : sets) {
      try (LoadedSet set = LoadedSet.of(source);
          CrossChecker checker = new CrossChecker()) {
        set.pairs()
            .forEach(
                pair -> checker.checkPair(pair.schema(), pair.golds().getFirst(), pair.pred()));
        refutedCount += checker.addRow(table, set.name());
      }
    }
    try (CrossChecker checker = new CrossChecker()) {
      checkMutations(checker);
      refutedCount += checker.addRow(table, "mutations");
    }
    Terminal.forStdout(spec).print(table);
    return refutedCount == 0 ? ExitStatus.SUCCESS : ExitStatus.FAILED;
  }

  private void checkMutations(CrossChecker checker) {
    Random random = new Random(SEED);
    List<SuitePair> golds = new ArrayList<>(Suite.read(data.resolve("train/queries.jsonl")));
    Collections.shuffle(golds, random);
    Set<String> seen = new HashSet<>();
    String schemas = data.getTrainPredictionSet().schemas().toString();
    try (Catalog catalog = new Catalog(Sources.NONE.withSchemas(schemas))) {
      for (int attempt = 0;
          checker.pairCount < mutationCount && attempt < 10L * mutationCount;
          attempt++) {
        SuitePair suitePair = golds.get(attempt / VARIANTS_PER_GOLD % golds.size());
        Schema schema = catalog.resolve(suitePair).schema();
        String gold = suitePair.golds().getFirst();
        generateMutant(checker.getPipeline(schema).planner(), gold, random)
            .filter(variant -> seen.add(gold + '\n' + variant.sql()))
            .ifPresent(variant -> checker.checkPair(schema, gold, variant.sql()));
      }
    }
  }

  /**
   * Applies one mutation or approximate rewrite to {@code gold}, followed by two equivalent
   * rewrites with probability 1/2.
   */
  private static Optional<Variant> generateMutant(Planner planner, String gold, Random random) {
    try {
      VariantGenerator variants = new VariantGenerator(planner);
      Query query = planner.bind(gold);
      Optional<Variant> mutant =
          random.nextInt(4) == 0
              ? variants.generateIdiomVariant(query, random)
              : variants.generateMutant(query, 1, random);
      return random.nextBoolean()
          ? mutant
          : mutant.flatMap(
              variant -> variants.generateRewrite(planner.bind(variant.sql()), 2, random));
    } catch (PlanningException _) {
      return Optional.empty();
    }
  }

  private record Pipeline(Planner planner, Normalizer normalizer, WitnessSearch search) {
    Canonical normalize(String sql) {
      return normalizer.normalize(planner.bind(sql));
    }
  }

  /** Runs the witness search on each proved pair, and prints the pairs that it refutes. */
  private final class CrossChecker implements AutoCloseable {
    private final EngineProvider engines = EngineProvider.open(null);
    private final Map<Schema, Pipeline> pipelines = new HashMap<>();
    private int pairCount;
    private int provedCount;
    private int refutedCount;

    Pipeline getPipeline(Schema schema) {
      return pipelines.computeIfAbsent(
          schema,
          key -> {
            Planner planner = new Planner(key);
            return new Pipeline(
                planner,
                new Normalizer(planner),
                new WitnessSearch(planner, engines.getEngine(planner)));
          });
    }

    void checkPair(Schema schema, String goldSql, String predSql) {
      Pipeline pipeline = getPipeline(schema);
      Canonical gold;
      Canonical pred;
      try {
        gold = pipeline.normalize(goldSql);
        pred = pipeline.normalize(predSql);
      } catch (PlanningException _) {
        return;
      }
      pairCount++;
      if (pipeline.normalizer().prove(gold, pred, false).isPresent()) {
        provedCount++;
        searchWitness(
            pipeline.search(), new PlannedSql(goldSql, gold), new PlannedSql(predSql, pred));
      }
    }

    private void searchWitness(WitnessSearch search, PlannedSql gold, PlannedSql pred) {
      if (search.validateQuery(gold).isPresent() || search.validateQuery(pred).isPresent()) {
        return;
      }
      Witness witness = search.search(gold, pred, false, budget, SEARCH_TIMEOUT).witness();
      if (witness != null) {
        refutedCount++;
        Terminal.forStdout(spec)
            .print(
                String.join(
                    "\n", "proved and refuted:", gold.sql(), pred.sql(), witness.inserts()));
      }
    }

    int addRow(TextTable table, String name) {
      table.addRow(
          name,
          NumberFormatter.formatCount(pairCount),
          NumberFormatter.formatCount(provedCount),
          NumberFormatter.formatCount(refutedCount));
      return refutedCount;
    }

    @Override
    public void close() {
      pipelines.values().forEach(pipeline -> pipeline.search().close());
      engines.close();
    }
  }
}
