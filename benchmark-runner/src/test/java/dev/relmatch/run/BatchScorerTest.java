package dev.relmatch.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.relmatch.Result;
import dev.relmatch.json.Json;
import dev.relmatch.suite.SuitePair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchScorerTest {
  private static final List<String> IDS =
      IntStream.range(0, 2000).mapToObj(Integer::toString).toList();

  @TempDir Path directory;
  private final List<String> writtenIds = new ArrayList<>();

  @Test
  void preservesOrderWithoutBlockingOnSlowPair() throws Exception {
    var lastPairScored = new CountDownLatch(1);
    scorePairs(pair -> {
      if (pair.id().equals("0")) {
        assertThat(Uninterruptibles.awaitUninterruptibly(lastPairScored, Duration.ofMinutes(1)))
            .isTrue();
      } else if (pair.id().equals("1999")) {
        lastPairScored.countDown();
      }
    });
    assertThat(writtenIds).isEqualTo(IDS);
    assertThat(Files.readAllLines(directory.resolve(Run.RESULTS_FILE)))
        .map(line -> Json.read(line).id())
        .isEqualTo(IDS);
  }

  @Test
  void preservesResultsBeforeEvaluatorFailure() {
    assertThatThrownBy(() -> scorePairs(pair -> assertThat(pair.id()).isNotEqualTo("1000")))
        .isInstanceOf(AssertionError.class);
    assertThat(writtenIds).hasSizeBetween(900, 1000).isEqualTo(IDS.subList(0, writtenIds.size()));
  }

  private void scorePairs(Consumer<SuitePair> callback) throws IOException, InterruptedException {
    Files.write(
        directory.resolve(Run.PAIRS_FILE),
        IDS.stream().map(id -> "{\"id\": " + id + ", \"gold\": \"SELECT 1\"}").toList());
    var scorer =
        new BatchScorer(
            batch -> batch.stream().map(pair -> evaluatePair(pair, callback)).toList(),
            2,
            new NoOpProgressListener());
    try (var pairs = new JsonLinesReader(directory.resolve(Run.PAIRS_FILE));
        var results = new ResultsFile(Files.createFile(directory.resolve(Run.RESULTS_FILE)))) {
      scorer.scorePairs(pairs, 0, IDS.size(), results, (_, result) -> writtenIds.add(result.id()));
    }
  }

  private static Result evaluatePair(SuitePair pair, Consumer<SuitePair> callback) {
    callback.accept(pair);
    return Json.read("{\"id\": \"" + pair.id() + "\", \"verdict\": \"unknown\", \"scores\": {}}");
  }

  private static final class NoOpProgressListener implements BatchScorer.ProgressListener {
    @Override
    public void onStart(int recoveredCount, int totalCount) {}

    @Override
    public void onProgress(int completedCount) {}
  }
}
