package dev.relmatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.relmatch.graph.gmn.GmnModel;
import dev.relmatch.sql.ddl.SchemaReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Uses a model file that 0.1.0 trained, and the scores that 0.1.0 gave with it. */
class ModelCompatibilityTest {
  private static final Path FIXTURES = Path.of("src/test/resources/dev/relmatch/version-1");
  private static final Path MODEL = FIXTURES.resolve("model.gmn");

  @Test
  void readsEveryByteOfModelFile(@TempDir Path directory) throws IOException {
    GmnModel.read(MODEL).write(directory.resolve("copy.gmn"));

    assertThat(directory.resolve("copy.gmn")).hasSameBinaryContentAs(MODEL);
  }

  @Test
  void reproducesScores() throws IOException {
    try (Evaluator evaluator =
        Evaluator.create(Settings.DEFAULT.withMetrics("gmn", "relpm").withModel(MODEL))) {
      assertThat(evaluator.modelVersion()).isEqualTo("1-82f3b461");
      for (String line : Files.readAllLines(FIXTURES.resolve("scores.jsonl"))) {
        JsonNode expected = new JsonMapper().readTree(line);
        Result result =
            evaluator.evaluate(
                Pair.of(
                    SchemaReader.read(expected.get("schema").asString()),
                    expected.get("gold").asString(),
                    expected.get("pred").asString()));
        assertThat(result.scores().get("gmn"))
            .as(line)
            .isCloseTo(expected.get("gmn").asDouble(), within(2e-6));
        assertThat(result.scores().get("relpm"))
            .as(line)
            .isCloseTo(expected.get("relpm").asDouble(), within(1e-9));
      }
    }
  }
}
