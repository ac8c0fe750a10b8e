package dev.relmatch.sql.canonical;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArithmeticExpanderTest {
  private static final String DDL =
      "CREATE TABLE t (u INT UNSIGNED NOT NULL, v INT UNSIGNED NOT NULL, s INT NOT NULL)";

  @ParameterizedTest
  @CsvSource({
    "SUM(u + v), SUM(u) + SUM(v), true",
    "SUM(u - v), SUM(u) - SUM(v), false",
    "SUM(u + s), SUM(u) + SUM(s), false"
  })
  void distributesUnsignedSumOnlyIfNoRowCanBeNegative(String gold, String pred, boolean expected) {
    Planner planner = new Planner(SchemaReader.read(DDL, Dialects.named("mysql")));
    Normalizer normalizer = new Normalizer(planner);
    Canonical goldForm = normalizer.normalize(planner.bind("SELECT " + gold + " FROM t"));
    Canonical predForm = normalizer.normalize(planner.bind("SELECT " + pred + " FROM t"));

    assertThat(normalizer.prove(goldForm, predForm, false).isPresent()).isEqualTo(expected);
  }
}
