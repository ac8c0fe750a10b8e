package dev.relmatch.bench;

import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.suite.Catalog;
import dev.relmatch.suite.Sources;
import dev.relmatch.suite.Suite;
import dev.relmatch.suite.SuitePair;
import dev.relmatch.train.generate.Variant;
import dev.relmatch.train.generate.VariantGenerator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** Builds a duplicate-free set of pairs: the training predictions, then generated variants. */
final class DistinctPairs {
  private static final long SEED = 20_000;

  private DistinctPairs() {}

  static List<SuitePair> of(DataDirectory data, int size) {
    DataDirectory.PairSet trainPredictions = data.getTrainPredictionSet();
    Set<SuitePair> pairs = new LinkedHashSet<>();
    for (SuitePair pair : Suite.read(trainPredictions.pairs())) {
      pairs.add(SuitePair.of(pair.golds(), pair.pred()).withDbId(pair.dbId()));
    }
    Random random = new Random(SEED);
    List<SuitePair> golds = new ArrayList<>(Suite.read(data.resolve("train/queries.jsonl")));
    Collections.shuffle(golds, random);
    Map<Schema, Planner> planners = new HashMap<>();
    try (Catalog catalog =
        new Catalog(Sources.NONE.withSchemas(trainPredictions.schemas().toString()))) {
      for (int i = 0; pairs.size() < size && i < 10L * size; i++) {
        SuitePair gold = golds.get(i % golds.size());
        Planner planner = planners.computeIfAbsent(catalog.resolve(gold).schema(), Planner::new);
        generateVariant(planner, gold.golds().getFirst(), random)
            .ifPresent(variant ->
                pairs.add(SuitePair.of(gold.golds(), variant.sql()).withDbId(gold.dbId())));
      }
    }
    return pairs.stream().limit(size).toList();
  }

  /** Generates a rewrite (1/3) or a mutant (2/3), about the error rate of real predictions. */
  private static Optional<Variant> generateVariant(Planner planner, String gold, Random random) {
    try {
      Query query = planner.bind(gold);
      VariantGenerator variants = new VariantGenerator(planner);
      return random.nextInt(3) == 0
          ? variants.generateRewrite(query, 2, random)
          : variants.generateMutant(query, 1 + random.nextInt(2), random);
    } catch (PlanningException _) {
      return Optional.empty();
    }
  }
}
