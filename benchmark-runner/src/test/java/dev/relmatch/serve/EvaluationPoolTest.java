package dev.relmatch.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.Settings;
import dev.relmatch.Verdict;
import dev.relmatch.sql.ddl.SchemaReader;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class EvaluationPoolTest {
  private static final Pair PAIR =
      Pair.of(SchemaReader.read("CREATE TABLE t (a INT)"), "SELECT a FROM t", "SELECT t.a FROM t");

  @Test
  void servesRequestWhileBatchOccupiesEveryCoreAndInterruptsCancelledBatch() throws Exception {
    int coreCount = Runtime.getRuntime().availableProcessors();
    CountDownLatch started = new CountDownLatch(coreCount);
    CountDownLatch interrupted = new CountDownLatch(coreCount);
    AtomicInteger startedPairCount = new AtomicInteger();
    AtomicBoolean cancelled = new AtomicBoolean();
    Function<List<Pair>, List<Result>> blockUntilInterrupted =
        chunk -> {
          startedPairCount.addAndGet(chunk.size());
          started.countDown();
          try {
            new CountDownLatch(1).await();
          } catch (InterruptedException _) {
            interrupted.countDown();
          }
          throw new CancellationException();
        };
    try (var clients = Executors.newVirtualThreadPerTaskExecutor();
        Evaluator evaluator = Evaluator.create(Settings.DEFAULT.withMetrics("relpm"));
        EvaluationPool pool = new EvaluationPool()) {
      Future<List<Result>> batch =
          clients.submit(() ->
              pool.evaluate(
                  blockUntilInterrupted, Collections.nCopies(2000, PAIR), cancelled::get));
      started.await();

      assertThat(pool.evaluate(evaluator, Collections.nCopies(50, PAIR)))
          .hasSize(50)
          .allMatch(result -> result.verdict() == Verdict.EQUIVALENT);

      cancelled.set(true);
      assertThatThrownBy(batch::get).hasCauseInstanceOf(CancellationException.class);
      interrupted.await();
      assertThat(startedPairCount).hasValue(coreCount);
    }
  }
}
