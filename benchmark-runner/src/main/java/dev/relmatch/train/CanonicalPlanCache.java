package dev.relmatch.train;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.relmatch.graph.ReferenceGraph;
import dev.relmatch.graph.gmn.GraphPair;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.canonical.Canonical;
import dev.relmatch.sql.canonical.Normalizer;
import dev.relmatch.sql.schema.Schema;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/**
 * Caches the canonical plans of one schema's queries, and renormalizes them with rules disabled.
 */
final class CanonicalPlanCache {
  private static final int MAX_CACHED_PLANS = 20_000;

  /** A pair's plans under the same rules. */
  record PlanPair(Canonical gold, Canonical pred) {
    GraphPair toGraphPair() {
      return new GraphPair(ReferenceGraph.of(gold.query()), ReferenceGraph.of(pred.query()));
    }
  }

  private final Planner planner;
  private final Normalizer normalizer;
  private final LoadingCache<String, Optional<Canonical>> cache =
      CacheBuilder.newBuilder()
          .maximumSize(MAX_CACHED_PLANS)
          .build(CacheLoader.from(this::computePlan));

  CanonicalPlanCache(Schema schema) {
    planner = new Planner(schema);
    normalizer = new Normalizer(planner);
  }

  Planner getPlanner() {
    return planner;
  }

  Normalizer getNormalizer() {
    return normalizer;
  }

  Optional<Canonical> findPlan(String sql) {
    return cache.getUnchecked(sql);
  }

  Optional<PlanPair> findPlans(LabelledPair pair) {
    return findPlan(pair.gold())
        .flatMap(gold -> findPlan(pair.pred()).map(pred -> new PlanPair(gold, pred)));
  }

  /**
   * Renormalizes {@code plans}, disabling each rule that fired with probability {@code
   * dropoutRate}. The results simulate equivalent pairs that the full prover misses, which have no
   * label.
   */
  PlanPair normalizeWithRuleDropout(PlanPair plans, double dropoutRate, Random random) {
    Set<String> rules = new TreeSet<>(plans.gold.rules());
    rules.addAll(plans.pred.rules());
    rules.removeIf(_ -> random.nextDouble() >= dropoutRate);
    if (rules.isEmpty()) {
      return plans;
    }
    Normalizer reducedNormalizer = normalizer.withoutRules(rules);
    try {
      return new PlanPair(
          reducedNormalizer.normalize(plans.gold.original()),
          reducedNormalizer.normalize(plans.pred.original()));
    } catch (PlanningException _) {
      return plans;
    }
  }

  private Optional<Canonical> computePlan(String sql) {
    try {
      return Optional.of(normalizer.normalize(planner.bind(sql)));
    } catch (PlanningException _) {
      return Optional.empty();
    }
  }
}
