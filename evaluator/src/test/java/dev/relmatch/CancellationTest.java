package dev.relmatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.relmatch.sql.ddl.SchemaReader;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

class CancellationTest {
  private static final Pair PAIR =
      Pair.of(SchemaReader.read("CREATE TABLE t (a INT)"), "SELECT a FROM t", "SELECT t.a FROM t");

  @Test
  void timeLimitCoversPlanningAndMetrics() {
    try (Evaluator evaluator =
        Evaluator.create(Settings.DEFAULT.withTimeLimit(Duration.ofNanos(1)))) {
      Result result = evaluator.evaluate(PAIR);
      assertThat(result.cause()).isEqualTo(UnknownCause.LIMIT);
      assertThat(result.notes().get("relpm")).contains("time limit");
      assertThat(result.scores().get("equivalence")).isLessThan(0.01);
    }
  }

  @Test
  void interruptionCancelsWithoutCorruptingCaches() {
    try (Evaluator evaluator = Evaluator.create(Settings.DEFAULT.withMetrics("relpm"))) {
      Thread.currentThread().interrupt();
      try {
        assertThatThrownBy(() -> evaluator.evaluate(PAIR))
            .isInstanceOf(CancellationException.class);
      } finally {
        assertThat(Thread.interrupted()).isTrue();
      }
      assertThat(evaluator.evaluate(PAIR).verdict()).isEqualTo(Verdict.EQUIVALENT);
    }
  }
}
