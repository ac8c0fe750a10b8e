package dev.relmatch.bench;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.serve.EvaluationPool;
import dev.relmatch.suite.Catalog;
import dev.relmatch.suite.Sources;
import dev.relmatch.suite.Suite;
import dev.relmatch.suite.SuitePair;
import java.util.List;

/** An in-memory data set: the parsed {@code suitePairs} and the resolved {@code pairs}. */
record LoadedSet(String name, List<SuitePair> suitePairs, List<Pair> pairs, Catalog catalog)
    implements AutoCloseable {
  static LoadedSet of(DataDirectory.PairSet set) {
    return of(set, Sources.NONE);
  }

  static LoadedSet of(DataDirectory.PairSet set, Sources baseSources) {
    Catalog catalog = new Catalog(baseSources.withSchemas(set.schemas().toString()));
    List<SuitePair> suitePairs = Suite.read(set.pairs());
    return new LoadedSet(
        set.name(), suitePairs, suitePairs.stream().map(catalog::resolve).toList(), catalog);
  }

  /** Evaluates all pairs in parallel on all cores. */
  List<Result> evaluateAll(Evaluator evaluator) {
    try (EvaluationPool workers = new EvaluationPool()) {
      return workers.evaluate(evaluator, pairs);
    }
  }

  /** Returns the pairs with their DDL inlined, as a request requires. */
  List<SuitePair> getPairsWithDdl() {
    return suitePairs.stream().map(pair -> pair.withSchema(catalog.ddl(pair))).toList();
  }

  @Override
  public void close() {
    catalog.close();
  }
}
