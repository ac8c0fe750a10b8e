package dev.relmatch.bench.lowering;

import dev.relmatch.exec.PlannedSql;
import dev.relmatch.exec.engine.EngineProvider;
import dev.relmatch.exec.witness.WitnessSearch;
import dev.relmatch.exec.witness.WitnessSearchResult;
import dev.relmatch.graph.relnode.LoweredQuery;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.canonical.Canonical;
import dev.relmatch.sql.canonical.Normalizer;
import java.time.Duration;
import java.util.Optional;

/**
 * Prints the RelNode of a SQLite query back to SQL, and runs both queries in SQLite on the random
 * databases of a witness search.
 */
public final class RoundTripChecker implements AutoCloseable {
  private static final double SEARCH_BUDGET = 0.25;
  private static final Duration SEARCH_TIMEOUT = Duration.ofMinutes(1);

  /** How the printed query compares with the original. */
  public enum Agreement {
    SAME_ROWS,
    OTHER_ROWS,
    /** The original returned rows on no database, or its result is not determined. */
    NO_EVIDENCE,
    /** Calcite cannot print the RelNode, or SQLite rejects the printed query. */
    NOT_PRINTED
  }

  /** The {@code detail} has the printed query and any witness or error. */
  public record RoundTrip(Agreement agreement, String detail) {}

  private final Planner planner;
  private final Normalizer normalizer;
  private final EngineProvider engines = EngineProvider.open(null);
  private final WitnessSearch search;

  public RoundTripChecker(Planner planner) {
    this.planner = planner;
    normalizer = new Normalizer(planner);
    search = new WitnessSearch(planner, engines.getEngine(planner));
  }

  /** Checks the RelNode of the canonical plan of {@code sql}, which must have a plan. */
  public RoundTrip checkQuery(String sql) {
    Canonical canonical = normalizer.normalize(planner.bind(sql));
    String printedSql;
    try {
      printedSql = SqliteRelPrinter.printRel(LoweredQuery.of(canonical.query()).getRoot());
    } catch (RuntimeException | AssertionError e) {
      return new RoundTrip(Agreement.NOT_PRINTED, e.toString());
    }
    PlannedSql printed = planQuery(printedSql);
    Optional<String> error = search.validateQuery(printed);
    if (error.isPresent()) {
      return new RoundTrip(Agreement.NOT_PRINTED, error.get() + "\n" + printedSql);
    }
    WitnessSearchResult result =
        search.search(new PlannedSql(sql, canonical), printed, true, SEARCH_BUDGET, SEARCH_TIMEOUT);
    if (result.witness() != null) {
      return new RoundTrip(Agreement.OTHER_ROWS, printedSql + "\n" + result.witness().inserts());
    }
    return new RoundTrip(
        result.agreedDatabaseCount() > 0 ? Agreement.SAME_ROWS : Agreement.NO_EVIDENCE, printedSql);
  }

  private PlannedSql planQuery(String sql) {
    try {
      return new PlannedSql(sql, normalizer.normalize(planner.bind(sql)));
    } catch (PlanningException _) {
      return new PlannedSql(sql, null);
    }
  }

  @Override
  public void close() {
    search.close();
    engines.close();
  }
}
