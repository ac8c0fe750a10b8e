package dev.relmatch.train.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Settings;
import dev.relmatch.Verdict;
import dev.relmatch.graph.Category;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.plan.Query;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

class VariantGeneratorTest {
  private static final Planner PLANNER =
      new Planner(
          SchemaReader.read(
              """
              CREATE TABLE person (id INTEGER PRIMARY KEY, name TEXT, age INTEGER NOT NULL, city TEXT);
              CREATE TABLE pet (id INTEGER PRIMARY KEY, owner INTEGER REFERENCES person, kind TEXT, weight REAL);
              """));
  private static final VariantGenerator GENERATOR = new VariantGenerator(PLANNER);
  private static final List<String> QUERIES =
      List.of(
          "SELECT DISTINCT name, age + 1 FROM person WHERE age > 30 AND city = 'Oslo'",
          "SELECT owner, count(*) FROM pet JOIN person ON owner = person.id GROUP BY owner HAVING max(weight) > 2",
          "SELECT name FROM person WHERE id IN (SELECT owner FROM pet) ORDER BY age DESC LIMIT 1",
          "SELECT id FROM person EXCEPT SELECT owner FROM pet WHERE kind = 'cat'");

  private record GeneratedPair(String gold, Variant variant) {}

  @Test
  void generatesMostlyRefutedMutantsInEveryCategory() {
    List<GeneratedPair> pairs =
        generatePairs(100, (query, random) -> GENERATOR.generateMutant(query, 1, random));
    assertThat(pairs.stream().flatMap(pair -> pair.variant.mutationCategories().stream()))
        .containsAll(EnumSet.complementOf(EnumSet.of(Category.INVENTED_NAME)));
    assertThat(evaluatePairs(pairs))
        .filteredOn(Verdict.DIFFERENT::equals)
        .hasSizeGreaterThan(pairs.size() * 3 / 4);
  }

  @Test
  void generatesNoRefutedRewrite() {
    assertThat(
            evaluatePairs(
                generatePairs(15, (query, random) -> GENERATOR.generateRewrite(query, 2, random))))
        .isSubsetOf(Verdict.EQUIVALENT, Verdict.UNKNOWN)
        .contains(Verdict.EQUIVALENT);
  }

  @Test
  void generatesEquivalentAndDifferentIdiomVariants() {
    assertThat(evaluatePairs(generatePairs(15, GENERATOR::generateIdiomVariant)))
        .contains(Verdict.EQUIVALENT, Verdict.DIFFERENT);
  }

  private static List<GeneratedPair> generatePairs(
      int attemptsPerQuery, BiFunction<Query, Random, Optional<Variant>> generator) {
    Random random = new Random(1);
    List<GeneratedPair> pairs = new ArrayList<>();
    for (String sql : QUERIES) {
      for (int i = 0; i < attemptsPerQuery; i++) {
        generator
            .apply(PLANNER.bind(sql), random)
            .ifPresent(variant -> pairs.add(new GeneratedPair(sql, variant)));
      }
    }
    return pairs;
  }

  private static List<Verdict> evaluatePairs(List<GeneratedPair> pairs) {
    try (Evaluator evaluator = Evaluator.create(Settings.DEFAULT.withMetrics("relpm"))) {
      return pairs.stream()
          .map(pair ->
              evaluator
                  .evaluate(Pair.of(PLANNER.getSchema(), pair.gold, pair.variant.sql()))
                  .verdict())
          .toList();
    }
  }
}
