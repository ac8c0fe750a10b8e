package dev.relmatch.graph.gmn;

import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.relmatch.graph.gmn.Trainer.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainerTest {
  private static final GmnModel INITIAL_MODEL =
      GmnModel.createUntrained(1, Set.of(NetworkComponent.values()));
  private static final List<TrainingExample> EXAMPLES =
      GraphPairFixtures.createAllPairs(identity()).stream()
          .limit(30)
          .map(pair -> new TrainingExample(EncodedPair.of(pair), pair.hasEqualPlans() ? 1 : 0))
          .toList();

  @TempDir Path directory;

  @Test
  void fitsTrainingExamples() throws IOException {
    GmnModel model =
        createTrainer("a", _ -> {})
            .trainModel(INITIAL_MODEL, EXAMPLES, new Stage(Objective.SCORE, 15, 3e-3, 1));
    double[] scores =
        Gmn.of(model).scoreEncodedPairs(EXAMPLES.stream().map(TrainingExample::pair).toList());
    for (int i = 0; i < scores.length; i++) {
      assertThat(Math.round(scores[i])).isEqualTo((long) EXAMPLES.get(i).target());
    }
  }

  @Test
  void resumesInterruptedRunToIdenticalWeights() throws IOException {
    Stage stage = new Stage(Objective.CONTRASTIVE, 4, 1e-3, 1);
    GmnModel uninterrupted =
        createTrainer("whole", _ -> {}).trainModel(INITIAL_MODEL, EXAMPLES, stage);
    Trainer interrupted =
        createTrainer(
            "parts",
            _ -> {
              throw new CancellationException();
            });
    assertThatThrownBy(() -> interrupted.trainModel(INITIAL_MODEL, EXAMPLES, stage))
        .isInstanceOf(CancellationException.class);
    List<String> lines = new ArrayList<>();
    GmnModel resumed =
        createTrainer("parts", lines::add).trainModel(INITIAL_MODEL, EXAMPLES, stage);
    assertThat(lines)
        .hasSizeGreaterThan(1)
        .first()
        .asString()
        .startsWith("resuming after step 5 of");
    assertThat(resumed.getVersion())
        .isEqualTo(uninterrupted.getVersion())
        .isNotEqualTo(INITIAL_MODEL.getVersion());
  }

  @Test
  void ignoresCheckpointOfDifferentJob() throws IOException {
    Stage stage = new Stage(Objective.SCORE, 1, 1e-3, 1);
    createTrainer("shared", _ -> {}).trainModel(INITIAL_MODEL, EXAMPLES, stage);
    List<TrainingExample> flipped =
        EXAMPLES.stream()
            .map(example -> new TrainingExample(example.pair(), 1 - example.target()))
            .toList();
    List<String> lines = new ArrayList<>();
    createTrainer("shared", lines::add).trainModel(INITIAL_MODEL, flipped, stage);
    assertThat(lines).isNotEmpty().noneMatch(line -> line.contains("resuming"));
  }

  private Trainer createTrainer(String name, Consumer<String> progressListener) throws IOException {
    return new Trainer(Files.createDirectories(directory.resolve(name)), 5, progressListener);
  }
}
