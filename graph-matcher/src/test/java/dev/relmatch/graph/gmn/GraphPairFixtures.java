package dev.relmatch.graph.gmn;

import dev.relmatch.graph.ReferenceGraph;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.canonical.Normalizer;
import dev.relmatch.sql.ddl.SchemaReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The pairs that this package's tests share. */
final class GraphPairFixtures {
  private static final String DDL =
      """
      CREATE TABLE person (
        pid INTEGER PRIMARY KEY, name TEXT, age INTEGER, city TEXT, salary REAL,
        boss INTEGER REFERENCES person (pid));
      CREATE TABLE animal (
        aid INTEGER PRIMARY KEY, owner INTEGER REFERENCES person (pid), kind TEXT, weight REAL);
      """;

  static final List<String> QUERIES =
      List.of(
          "SELECT name FROM person WHERE age > 30",
          "SELECT name FROM person WHERE age < salary AND city = 'Oslo'",
          "SELECT DISTINCT city, age - salary FROM person ORDER BY city DESC",
          "SELECT name, kind FROM person JOIN animal ON owner = pid WHERE weight >= age",
          "SELECT pid, count(*) FROM person LEFT JOIN animal ON owner = pid GROUP BY pid",
          "SELECT a.name FROM person a JOIN person b ON a.boss = b.pid WHERE a.salary > b.salary",
          "SELECT name FROM person WHERE pid NOT IN (SELECT owner FROM animal WHERE kind = 'cat')",
          "SELECT pid FROM person EXCEPT SELECT owner FROM animal",
          """
          SELECT city, avg(weight) FROM person JOIN animal ON owner = pid
          WHERE age >= 34 AND kind IN ('cat', 'dog') AND salary < (SELECT max(salary) FROM person)
          GROUP BY city HAVING count(*) > 2 ORDER BY sum(salary) DESC LIMIT 3
          """);

  private static final Planner PLANNER = new Planner(SchemaReader.read(DDL));

  private GraphPairFixtures() {}

  static GraphPair createCanonicalPair(String gold, String pred) {
    return new GraphPair(buildCanonicalGraph(PLANNER, gold), buildCanonicalGraph(PLANNER, pred));
  }

  /** Uses unnormalized plans, so that the test is independent of the canonical rules. */
  static GraphPair createBoundPair(String gold, String pred) {
    return new GraphPair(
        ReferenceGraph.of(PLANNER.bind(gold)), ReferenceGraph.of(PLANNER.bind(pred)));
  }

  /**
   * Returns all ordered query pairs, with {@code renameIdentifiers} applied to schema and queries.
   */
  static List<GraphPair> createAllPairs(UnaryOperator<String> renameIdentifiers) {
    Planner planner = new Planner(SchemaReader.read(renameIdentifiers.apply(DDL)));
    List<ReferenceGraph> graphs =
        QUERIES.stream()
            .map(sql -> buildCanonicalGraph(planner, renameIdentifiers.apply(sql)))
            .toList();
    List<GraphPair> pairs = new ArrayList<>();
    graphs.forEach(gold -> graphs.forEach(pred -> pairs.add(new GraphPair(gold, pred))));
    return pairs;
  }

  private static ReferenceGraph buildCanonicalGraph(Planner planner, String sql) {
    return ReferenceGraph.of(new Normalizer(planner).normalize(planner.bind(sql)).query());
  }
}
