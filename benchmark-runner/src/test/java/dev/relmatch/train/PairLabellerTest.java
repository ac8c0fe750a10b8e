package dev.relmatch.train;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.exec.engine.EngineProvider;
import dev.relmatch.sql.ddl.SchemaReader;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairLabellerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SELECT count(*) FROM t # SELECT count(id) FROM t # PROVED
          SELECT a FROM t WHERE a > 1 # SELECT a FROM t WHERE a >= 1 # ORDINARY
          SELECT a FROM t # SELECT DISTINCT a FROM t # DUPLICATES
          SELECT count(*) FROM t # SELECT count(a) FROM t # NULLS
          SELECT max(id) FROM t # SELECT id FROM t ORDER BY id DESC LIMIT 1 # EMPTY
          SELECT a FROM t # SELECT b FROM t #
          SELECT a FROM t WHERE random() > 0 # SELECT a FROM t WHERE random() >= 0 #
          """)
  void labelsOnlyProvedOrRefutedPairs(String gold, String pred, Label expected) {
    CanonicalPlanCache plans =
        new CanonicalPlanCache(
            SchemaReader.read("CREATE TABLE t (id INTEGER PRIMARY KEY, a INTEGER)"));
    try (EngineProvider engines = EngineProvider.open(null);
        PairLabeller labeller = new PairLabeller(plans, engines)) {
      assertThat(labeller.labelPair(gold, pred, 1)).isEqualTo(Optional.ofNullable(expected));
    }
  }
}
