package dev.relmatch.train;

import dev.relmatch.graph.gmn.GmnModel;
import dev.relmatch.graph.gmn.NetworkComponent;
import dev.relmatch.graph.gmn.Objective;
import dev.relmatch.graph.gmn.Trainer;
import dev.relmatch.graph.gmn.Trainer.Stage;
import dev.relmatch.graph.gmn.TrainingExample;
import dev.relmatch.train.LabelledPair.Origin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/** The training stages and the examples that each one uses. */
final class TrainingSchedule {
  private static final double LEARNING_RATE = 3e-3;
  private static final double FINE_TUNING_LEARNING_RATE = 4e-4;
  private static final int FINE_TUNING_EPOCHS = 2;

  private final List<TrainingExample> generatedExamples = new ArrayList<>();
  private final List<TrainingExample> realExamples = new ArrayList<>();
  private final int epochs;
  private final long seed;
  private final Path checkpointDirectory;
  private final Consumer<String> progress;

  TrainingSchedule(
      List<EncodedExample> trainingExamples,
      int epochs,
      long seed,
      Path checkpointDirectory,
      Consumer<String> progress) {
    for (EncodedExample example : trainingExamples) {
      (example.pair().origin() == Origin.GENERATED ? generatedExamples : realExamples)
          .add(example.toExample());
    }
    this.epochs = epochs;
    this.seed = seed;
    this.checkpointDirectory = checkpointDirectory;
    this.progress = progress;
  }

  /**
   * If {@code preTraining} is false, the main stage runs one extra epoch, so that the total is the
   * same.
   */
  GmnModel trainFromScratch(Set<NetworkComponent> parts, boolean preTraining) throws IOException {
    GmnModel model = GmnModel.createUntrained(seed, parts);
    List<TrainingExample> allExamples = new ArrayList<>(generatedExamples);
    allExamples.addAll(realExamples);
    if (preTraining) {
      model =
          runStage(
              "pre-training",
              model,
              allExamples,
              new Stage(Objective.CONTRASTIVE, 1, LEARNING_RATE, seed));
    }
    int epochCount = preTraining ? epochs : epochs + 1;
    model =
        runStage(
            "training",
            model,
            allExamples,
            new Stage(Objective.SCORE, epochCount, LEARNING_RATE, seed + 1));
    return runFineTuning(model, FINE_TUNING_EPOCHS);
  }

  GmnModel fineTuneModel(GmnModel initialModel) throws IOException {
    return runFineTuning(initialModel, epochs);
  }

  /**
   * Mixes in up to as many generated examples as real ones, to prevent catastrophic forgetting of
   * rare error kinds.
   */
  private GmnModel runFineTuning(GmnModel initialModel, int epochCount) throws IOException {
    List<TrainingExample> shuffled = new ArrayList<>(generatedExamples);
    Collections.shuffle(shuffled, new Random(seed));
    List<TrainingExample> mixed = new ArrayList<>(realExamples);
    mixed.addAll(shuffled.subList(0, Math.min(shuffled.size(), realExamples.size())));
    return runStage(
        "fine-tuning",
        initialModel,
        mixed,
        new Stage(Objective.SCORE, epochCount, FINE_TUNING_LEARNING_RATE, seed + 2));
  }

  private GmnModel runStage(
      String stageName, GmnModel initialModel, List<TrainingExample> examples, Stage stage)
      throws IOException {
    return new Trainer(checkpointDirectory, line -> progress.accept(stageName + ": " + line))
        .trainModel(initialModel, examples, stage);
  }
}
