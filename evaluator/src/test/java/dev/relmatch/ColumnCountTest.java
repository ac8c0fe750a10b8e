package dev.relmatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.schema.Schema;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnCountTest {
  @AutoClose
  private final Evaluator evaluator = Evaluator.create(Settings.DEFAULT.withMetrics("equivalence"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "clickhouse | untuple((a, b)) FROM t",
        "clickhouse | COLUMNS('.*') FROM t",
        "spark | stack(1, a, b) FROM t",
        "spark | inline(array(struct(a, b))) FROM t",
        "spark | s.* FROM (SELECT struct(a, b) AS s FROM t)"
      })
  void doesNotRefuteItemThatExpandsToSeveralColumns(String dialect, String selectTail) {
    Schema schema = SchemaReader.read("CREATE TABLE t (a INT, b INT)", Dialects.named(dialect));

    Result result =
        evaluator.evaluate(Pair.of(schema, "SELECT a, b FROM t", "SELECT " + selectTail));

    assertThat(result.verdict()).as(result.reason()).isIn(Verdict.UNKNOWN, Verdict.EQUIVALENT);
  }
}
