package dev.relmatch.train;

import com.google.common.base.Throwables;
import dev.relmatch.Evaluator;
import dev.relmatch.Settings;
import dev.relmatch.exec.engine.EngineProvider;
import dev.relmatch.metric.CalibratedScores;
import dev.relmatch.train.SchemaDataset.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Labels and encodes every schema's pairs, processing schemas in parallel. */
final class DatasetPreprocessor {
  private static final int PROGRESS_INTERVAL_SCHEMAS = 10;

  private final TrainingJob job;
  private final ShardCache shards;
  private final EngineProvider engines;
  private final Evaluator textEvaluator;

  private DatasetPreprocessor(
      TrainingJob job, ShardCache shards, EngineProvider engines, Evaluator textEvaluator) {
    this.job = job;
    this.shards = shards;
    this.engines = engines;
    this.textEvaluator = textEvaluator;
  }

  static Map<Split, DatasetSplit> buildSplits(
      TrainingJob job, List<SchemaDataset> datasets, Consumer<String> progress)
      throws IOException, InterruptedException {
    ShardCache shards = new ShardCache(job.workDirectory().resolve("labels"));
    Settings textOnly = Settings.DEFAULT.withMetrics(CalibratedScores.TEXT_METRIC).withBudget(0);
    try (EngineProvider engines = EngineProvider.open(null);
        Evaluator textEvaluator = Evaluator.create(textOnly)) {
      return new DatasetPreprocessor(job, shards, engines, textEvaluator)
          .processAllSchemas(datasets, progress);
    }
  }

  private Map<Split, DatasetSplit> processAllSchemas(
      List<SchemaDataset> datasets, Consumer<String> progress) throws InterruptedException {
    Map<Split, DatasetSplit> splits = new EnumMap<>(Split.class);
    ExecutorService workers = Executors.newFixedThreadPool(job.threadCount());
    try {
      List<Future<DatasetSplit>> futures = new ArrayList<>();
      datasets.forEach(dataset -> futures.add(workers.submit(() -> processSchema(dataset))));
      long pairCount = 0;
      for (int completedCount = 1; completedCount <= datasets.size(); completedCount++) {
        DatasetSplit datasetSplit = futures.get(completedCount - 1).get();
        splits
            .computeIfAbsent(datasets.get(completedCount - 1).split(), _ -> new DatasetSplit())
            .add(datasetSplit);
        pairCount += datasetSplit.labelledPairs.size();
        if (completedCount % PROGRESS_INTERVAL_SCHEMAS == 0 || completedCount == datasets.size()) {
          progress.accept(
              "labelling: schema "
                  + completedCount
                  + " of "
                  + datasets.size()
                  + ", "
                  + pairCount
                  + " pairs");
        }
      }
      return splits;
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } finally {
      workers.shutdownNow();
    }
  }

  private DatasetSplit processSchema(SchemaDataset dataset) {
    CanonicalPlanCache plans = new CanonicalPlanCache(dataset.schema());
    try (PairLabeller labeller = new PairLabeller(plans, engines)) {
      CorpusBuilder corpus = new CorpusBuilder(dataset, plans, labeller, shards, job.seed());
      List<LabelledPair> pairs = new ArrayList<>(corpus.getRealPairs());
      // When fine-tuning, proof labels on crossed pairs would outnumber the user-supplied labels.
      if (job.initialModel() == null) {
        pairs.addAll(corpus.getCrossedPairs());
      }
      pairs.addAll(corpus.getGeneratedPairs(job.variantCount()));
      return new DatasetEncoder(dataset, plans, labeller, textEvaluator)
          .encodePairs(pairs, job.seed());
    }
  }
}
