package dev.relmatch.graph;

import static dev.relmatch.graph.GraphFixtures.buildBoundGraph;
import static dev.relmatch.graph.GraphFixtures.buildCanonicalGraph;
import static dev.relmatch.graph.GraphFixtures.computeScore;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelPmTest {
  private static final String LONG_QUERY =
      """
      SELECT p.city, avg(t.weight) FROM person p JOIN pet t ON t.owner_id = p.id
      WHERE p.age >= 34 AND t.kind = 'cat' AND p.salary < 5000
      GROUP BY p.city HAVING count(*) > 2 ORDER BY sum(p.salary) DESC LIMIT 3
      """;
  private static final List<List<String>> MUTATIONS =
      List.of(
          List.of(">= 34", "> 34"),
          List.of("'cat'", "'dog'"),
          List.of("avg(", "max("),
          List.of("DESC", "ASC"),
          List.of("LIMIT 3", "LIMIT 5"),
          List.of(" AND p.salary < 5000", ""),
          List.of("= p.id", "= p.boss_id"),
          List.of(" FROM", ", min(t.name) FROM"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SELECT name, age FROM person # SELECT p.age, p.name FROM person p
          SELECT name FROM person WHERE age > 3 AND city = 'x' # SELECT name FROM person WHERE 'x' = city AND 3 < age
          SELECT kind FROM pet, person WHERE owner_id = person.id AND age > 3 # SELECT kind FROM person JOIN pet ON person.id = owner_id WHERE age > 3
          SELECT a.name, b.age FROM person a JOIN person b ON a.boss_id = b.id # SELECT b.name, a.age FROM person a JOIN person b ON b.boss_id = a.id
          SELECT name FROM person # SELECT name FROM person ORDER BY age
          SELECT name, city FROM person UNION SELECT title, city FROM shop # SELECT city, name FROM person UNION SELECT city, title FROM shop
          """)
  void scoresEqualPlansAsOne(String gold, String pred) {
    assertThat(computeScore(gold, pred)).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SELECT name FROM person ORDER BY age # SELECT name FROM person
          SELECT age - id FROM person # SELECT id - age FROM person
          SELECT name FROM person ORDER BY age, city # SELECT name FROM person ORDER BY city, age
          SELECT name FROM person ORDER BY age # SELECT name FROM person ORDER BY age NULLS LAST
          SELECT name FROM pet WHERE kind = 'Aa' # SELECT name FROM pet WHERE kind = 'BB'
          SELECT a.name FROM person a JOIN person b ON a.boss_id = b.id WHERE b.age > 3 # SELECT a.name FROM person a JOIN person b ON a.boss_id = b.id WHERE a.age > 3
          SELECT name FROM person EXCEPT SELECT name FROM pet # SELECT name FROM pet EXCEPT SELECT name FROM person
          SELECT name, city FROM person UNION SELECT title, city FROM shop # SELECT name, city FROM person UNION SELECT city, title FROM shop
          SELECT kind, age FROM person LEFT JOIN pet ON owner_id = person.id # SELECT kind, age FROM pet LEFT JOIN person ON owner_id = person.id
          SELECT min(age) AS low, max(age) AS high FROM person # SELECT max(age) AS low, min(age) AS high FROM person
          """)
  void scoresDifferentPlansBelowOne(String gold, String pred) {
    assertThat(computeScore(gold, pred)).isStrictlyBetween(0.3, 1.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SELECT name FROM person ORDER BY age DESC LIMIT 1 # SELECT name FROM person WHERE age = (SELECT max(age) FROM person)
          SELECT age FROM person ORDER BY age LIMIT 1 # SELECT min(age) FROM person
          SELECT kind FROM pet GROUP BY kind ORDER BY count(*) DESC LIMIT 1 # SELECT kind FROM pet GROUP BY kind HAVING count(*) = (SELECT max(n) FROM (SELECT count(*) AS n FROM pet GROUP BY kind))
          SELECT count(*) FROM pet # SELECT count(kind) FROM pet WHERE name IS NOT NULL
          SELECT age FROM person JOIN pet ON owner_id = person.id # SELECT DISTINCT age FROM person WHERE id IN (SELECT owner_id FROM pet)
          SELECT age FROM person JOIN pet ON owner_id = person.id GROUP BY person.id HAVING count(*) > 1 # SELECT age FROM person WHERE id IN (SELECT owner_id FROM pet GROUP BY owner_id HAVING count(kind) >= 2)
          SELECT age FROM person WHERE id NOT IN (SELECT owner_id FROM pet) # SELECT age FROM person EXCEPT SELECT age FROM person JOIN pet ON owner_id = person.id
          SELECT name FROM pet WHERE kind = 'cat' OR weight > 3 # SELECT name FROM pet WHERE kind = 'cat' UNION SELECT name FROM pet WHERE weight > 3
          """)
  void givesHighScoreForAlternativeIdiom(String gold, String pred) {
    assertThat(computeScore(gold, pred)).isStrictlyBetween(0.92, 1.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SELECT name FROM person ORDER BY age DESC LIMIT 1 # SELECT name FROM person WHERE age = (SELECT min(age) FROM person)
          SELECT name FROM person WHERE city = 'x' ORDER BY age LIMIT 1 # SELECT name FROM person WHERE city = 'x' AND age = (SELECT min(age) FROM person)
          SELECT name FROM pet WHERE kind = 'a' INTERSECT SELECT name FROM pet WHERE weight > 3 # SELECT name FROM pet WHERE kind = 'a' AND weight > 3
          SELECT age FROM person WHERE id NOT IN (SELECT owner_id FROM pet) # SELECT age FROM person JOIN pet ON owner_id = person.id
          """)
  void penalizesErrorThatResemblesIdiom(String gold, String pred) {
    assertThat(computeScore(gold, pred)).isLessThan(0.9);
  }

  @Test
  void penalizesColumnOrderWhenEnabled() {
    ReferenceGraph gold = buildCanonicalGraph("SELECT name, age FROM person");

    assertThat(RelPm.match(gold, gold, true).getScore()).isEqualTo(1);
    assertThat(
            RelPm.match(gold, buildCanonicalGraph("SELECT age, name FROM person"), true).getScore())
        .isLessThan(1);
  }

  @Test
  void scoresBoundaryErrorHighAndUnrelatedQueryLow() {
    assertThat(computeScore(LONG_QUERY, LONG_QUERY.replace(">= 34", "> 34")))
        .isStrictlyBetween(0.9, 1.0);
    assertThat(computeScore(LONG_QUERY, "SELECT title FROM shop WHERE opened > 2000"))
        .isLessThan(0.3);
    assertThat(computeScore("SELECT name FROM pet", "SELECT title FROM shop")).isLessThan(0.3);
  }

  @Test
  void lowersRecallForMissingColumn() {
    Match match =
        RelPm.match(
            buildCanonicalGraph("SELECT name, age FROM person"),
            buildCanonicalGraph("SELECT name FROM person"));

    assertThat(match.recall()).isLessThan(match.precision());
  }

  @Property(seed = "1", tries = 60)
  void lowersScoreWithEachMutation(@ForAll("generateMutations") List<List<String>> mutations) {
    String pred = LONG_QUERY;
    double previousScore = 1;
    for (List<String> mutation : mutations) {
      pred = pred.replace(mutation.get(0), mutation.get(1));
      double currentScore = computeScore(LONG_QUERY, pred);
      assertThat(currentScore).as(pred).isLessThan(previousScore);
      previousScore = currentScore;
    }
  }

  @Property(seed = "1", tries = 60)
  void ignoresAliasesAndJoinOrder(@ForAll("generateMutations") List<List<String>> mutations) {
    String pred = LONG_QUERY;
    for (List<String> mutation : mutations.subList(0, 3)) {
      pred = pred.replace(mutation.get(0), mutation.get(1));
    }
    String renamedSql =
        pred.replace("person p JOIN pet t", "pet AS p JOIN person AS q")
            .replace("p.", "q.")
            .replace("t.", "p.");

    assertThat(computeScore(LONG_QUERY, renamedSql)).isEqualTo(computeScore(LONG_QUERY, pred));
  }

  @Provide
  Arbitrary<List<List<String>>> generateMutations() {
    return Arbitraries.shuffle(MUTATIONS);
  }

  @Test
  void givesHighScoreForLargeListsWithOneDifferentItem() {
    assertThat(RelPm.match(buildInListGraph(0), buildInListGraph(1)).getScore())
        .isStrictlyBetween(0.99, 1.0);
  }

  @Test
  void matchesLargeDisjointListsWithinBudget() {
    assertThat(RelPm.match(buildInListGraph(0), buildInListGraph(20_000)).getScore())
        .isStrictlyBetween(0.0, 0.8);
  }

  private static ReferenceGraph buildInListGraph(int firstValue) {
    String items =
        IntStream.range(firstValue, firstValue + 10_000)
            .mapToObj(Integer::toString)
            .collect(joining(","));
    return buildBoundGraph("SELECT name FROM person WHERE age IN (" + items + ")");
  }

  @Test
  void matchesDeepExpressionsWithinBudget() {
    ReferenceGraph gold = buildBoundGraph("SELECT age" + " - id".repeat(450) + " FROM person");
    ReferenceGraph pred = buildBoundGraph("SELECT id" + " - age".repeat(450) + " FROM person");

    assertThat(RelPm.match(gold, pred).getScore()).isStrictlyBetween(0.0, 1.0);
  }
}
