package dev.relmatch.exec.witness;

import dev.relmatch.exec.PlannedSql;
import dev.relmatch.exec.engine.EngineProvider;
import dev.relmatch.exec.sandbox.Engine;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.canonical.Canonical;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.plan.Query;
import java.time.Duration;
import java.util.List;

/** Runs witness searches on one schema, from SQL text. */
final class WitnessSearchFixture implements AutoCloseable {
  static final Duration TIMEOUT = Duration.ofMinutes(5);

  final Planner planner;
  final Engine engine;
  final WitnessSearch search;
  private final EngineProvider engines = EngineProvider.open(null);

  WitnessSearchFixture(String ddl) {
    this(ddl, "sqlite");
  }

  WitnessSearchFixture(String ddl, String dialect) {
    planner = new Planner(SchemaReader.read(ddl, Dialects.named(dialect)));
    engine = engines.getEngine(planner);
    search = new WitnessSearch(planner, engine);
  }

  PlannedSql planQuery(String sql) {
    Query query = planner.bind(sql);
    return new PlannedSql(sql, new Canonical(query, query, List.of(), List.of()));
  }

  WitnessSearchResult findWitness(String gold, String pred) {
    return search.search(planQuery(gold), planQuery(pred), false, 1, TIMEOUT);
  }

  WitnessSearchResult findWitnessWithoutPlans(String gold, String pred) {
    return search.search(new PlannedSql(gold, null), new PlannedSql(pred, null), false, 1, TIMEOUT);
  }

  @Override
  public void close() {
    search.close();
    engines.close();
  }
}
