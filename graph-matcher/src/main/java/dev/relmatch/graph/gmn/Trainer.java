package dev.relmatch.graph.gmn;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.training.GradientCollector;
import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;

/**
 * The training loop. It runs on the calling thread, and the same initial model, examples and stage
 * produce the same weights, even after an interruption. DJL allows one running trainer per process.
 */
public final class Trainer {
  private static final int BATCH_SIZE = 32;
  private static final int CHECKPOINT_STEPS = 2000;
  private static final double WARM_UP_FRACTION = 0.03;

  /** Pairs are sorted by size within windows of this size, so that batches vary between epochs. */
  private static final int SORT_WINDOW_SIZE = 64 * BATCH_SIZE;

  /**
   * One stage of training.
   *
   * @param rate the peak learning rate, with linear warm-up and linear decay to zero
   */
  public record Stage(Objective objective, int epochs, double rate, long seed) {}

  private final Path checkpointDirectory;
  private final int checkpointSteps;
  private final Consumer<String> progressListener;

  /**
   * Writes checkpoints to the existing {@code checkpointDirectory}, and sends one line per
   * checkpoint to {@code progressListener}.
   */
  public Trainer(Path checkpointDirectory, Consumer<String> progressListener) {
    this(checkpointDirectory, CHECKPOINT_STEPS, progressListener);
  }

  Trainer(Path checkpointDirectory, int checkpointSteps, Consumer<String> progressListener) {
    this.checkpointDirectory = checkpointDirectory;
    this.checkpointSteps = checkpointSteps;
    this.progressListener = progressListener;
  }

  /**
   * Trains {@code initialModel}, resuming from the checkpoint with the same fingerprint, if any.
   */
  public GmnModel trainModel(GmnModel initialModel, List<TrainingExample> examples, Stage stage)
      throws IOException {
    Path checkpoint =
        checkpointDirectory.resolve(
            computeFingerprint(initialModel, examples, stage) + ".checkpoint");
    Adam adam = new Adam(initialModel.getWeights());
    List<List<TrainingExample>> batches = createBatches(examples, stage);
    if (Files.exists(checkpoint) && Files.size(checkpoint) == Adam.STATE_BYTES) {
      adam.restoreState(ByteBuffer.wrap(Files.readAllBytes(checkpoint)));
      progressListener.accept(
          "resuming after step " + adam.getStepCount() + " of " + batches.size());
    }
    double lossSum = 0;
    int lossCount = 0;
    while (adam.getStepCount() < batches.size()) {
      double completedFraction = (adam.getStepCount() + 0.5) / batches.size();
      double learningRate =
          stage.rate() * Math.min(completedFraction / WARM_UP_FRACTION, 1 - completedFraction);
      lossSum +=
          runStep(
              initialModel,
              adam,
              batches.get(adam.getStepCount()),
              stage.objective(),
              learningRate);
      lossCount++;
      if (adam.getStepCount() % checkpointSteps == 0 || adam.getStepCount() == batches.size()) {
        ByteBuffer state = ByteBuffer.allocate(Adam.STATE_BYTES);
        adam.saveState(state);
        AtomicFileWriter.write(checkpoint, state.array());
        progressListener.accept(
            String.format(
                Locale.ROOT,
                "step %d of %d, loss %.4f",
                adam.getStepCount(),
                batches.size(),
                lossSum / lossCount));
        lossSum = 0;
        lossCount = 0;
      }
    }
    return new GmnModel(
        adam.getWeights(), initialModel.getComponents(), initialModel.getCalibration());
  }

  private static double runStep(
      GmnModel initialModel,
      Adam adam,
      List<TrainingExample> batch,
      Objective objective,
      double learningRate) {
    float[] targets = new float[batch.size()];
    for (int i = 0; i < targets.length; i++) {
      targets[i] = batch.get(i).target();
    }
    try (NDManager manager = Torch.createManager();
        GradientCollector gradients = Torch.getEngine().newGradientCollector()) {
      NDArray weights = manager.create(adam.getWeights());
      weights.setRequiresGradient(true);
      Network network = new Network(weights, initialModel.getComponents());
      Network.Embeddings embeddings =
          network.embedPairs(Lists.transform(batch, TrainingExample::pair), manager);
      NDArray totalLoss =
          objective.computeLosses(network, embeddings, manager.create(targets)).sum();
      // Dividing by the full batch size gives a partial batch proportionally less weight.
      gradients.backward(totalLoss.div(BATCH_SIZE));
      adam.applyGradient(weights.getGradient().toFloatArray(), learningRate);
      return totalLoss.getFloat() / targets.length;
    }
  }

  private static List<List<TrainingExample>> createBatches(
      List<TrainingExample> examples, Stage stage) {
    Random random = new Random(stage.seed());
    List<List<TrainingExample>> batches = new ArrayList<>();
    List<TrainingExample> shuffled = new ArrayList<>(examples);
    for (int epoch = 0; epoch < stage.epochs(); epoch++) {
      Collections.shuffle(shuffled, random);
      int epochStartIndex = batches.size();
      for (List<TrainingExample> window : Lists.partition(shuffled, SORT_WINDOW_SIZE)) {
        batches.addAll(TensorBatch.partitionBySize(window, TrainingExample::pair, BATCH_SIZE));
      }
      Collections.shuffle(batches.subList(epochStartIndex, batches.size()), random);
    }
    return batches;
  }

  /** Hashes the job's inputs and formats, so that a checkpoint of another job is never loaded. */
  private static String computeFingerprint(
      GmnModel initialModel, List<TrainingExample> examples, Stage stage) {
    Hasher hasher = Hashing.farmHashFingerprint64().newHasher();
    hasher.putBytes(initialModel.toBytes()).putString(stage.toString(), StandardCharsets.UTF_8);
    for (TrainingExample example : examples) {
      hasher.putInt(example.pair().computeDigest()).putFloat(example.target());
    }
    return hasher.hash().toString();
  }
}
