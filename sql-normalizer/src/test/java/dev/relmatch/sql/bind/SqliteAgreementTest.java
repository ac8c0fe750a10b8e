package dev.relmatch.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.plan.Query;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks that a plan, printed as SQLite SQL without implicit conversions, returns the same result
 * as its query.
 */
class SqliteAgreementTest {
  private static final Planner PLANNER = BinderFixtures.createPlanner("sqlite");
  private static final int RANDOM_QUERY_COUNT = 500;

  static List<String> loadQueries() {
    return BinderFixtures.readLines("sqlite-queries.txt");
  }

  @ParameterizedTest
  @MethodSource("loadQueries")
  void preservesResultOfFixtureQuery(String sql) throws SQLException {
    Query plan = PLANNER.bind(sql);
    for (int seed = 0; seed < 4; seed++) {
      try (RandomSqliteDatabase database = new RandomSqliteDatabase(PLANNER.getSchema(), seed)) {
        assertThat(plan.columnNames()).isEqualTo(database.getColumnNames(sql));
        database.assertSameResult(sql, plan);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void preservesResultsOfRandomQueries(long seed) throws SQLException {
    SqliteQueryGenerator generator = new SqliteQueryGenerator(seed);
    int plannedCount = 0;
    try (RandomSqliteDatabase database = new RandomSqliteDatabase(PLANNER.getSchema(), seed)) {
      for (int count = 0; count < RANDOM_QUERY_COUNT; count++) {
        String sql = generator.generateQuery();
        try {
          database.assertSameResult(sql, PLANNER.bind(sql));
          plannedCount++;
        } catch (PlanningException e) {
          assertThat(e.getKind()).as(sql).isEqualTo(PlanningException.Kind.UNSUPPORTED);
        }
      }
    }
    assertThat(plannedCount).isGreaterThan(RANDOM_QUERY_COUNT * 9 / 10);
  }
}
