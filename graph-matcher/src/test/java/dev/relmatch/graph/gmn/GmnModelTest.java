package dev.relmatch.graph.gmn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.relmatch.graph.gmn.Calibration.LogisticModel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GmnModelTest {
  private static final Calibration CALIBRATION =
      new Calibration(
          0.3, new LogisticModel(1, 2, 3), new LogisticModel(4, 0, 5), new LogisticModel(6, 0, 7));
  private static final GmnModel MODEL =
      GmnModel.createUntrained(3, Set.of(NetworkComponent.EDGES)).withCalibration(CALIBRATION);

  @TempDir Path directory;

  @Test
  void roundTripsModelFile() throws IOException {
    MODEL.write(directory.resolve("m.gmn"));
    GmnModel loadedModel = GmnModel.read(directory.resolve("m.gmn"));
    assertThat(loadedModel.getWeights()).isEqualTo(MODEL.getWeights());
    assertThat(loadedModel.getComponents()).containsExactly(NetworkComponent.EDGES);
    assertThat(loadedModel.getCalibration()).isEqualTo(CALIBRATION);
    assertThat(loadedModel.getVersion())
        .isEqualTo(MODEL.getVersion())
        .isNotEqualTo(GmnModel.loadBundled().getVersion());
  }

  @Test
  void rejectsUnsupportedGraphFormat() {
    assertRejected(
        ByteBuffer.wrap(MODEL.toBytes()).putInt(8, 99).array(),
        "has graph format 99, expected " + EncodedPair.FORMAT + ". Retrain it");
  }

  @Test
  void rejectsCorruptFile() {
    byte[] bytes = MODEL.toBytes();
    assertRejected(Arrays.copyOf(bytes, bytes.length - 1), "is corrupt");
    assertRejected(Arrays.copyOf(bytes, bytes.length + 1), "is corrupt");
    bytes[5000] ^= 1;
    assertRejected(bytes, "is corrupt");
  }

  @Test
  void rejectsMissingOrNonModelFile() {
    assertRejected(new byte[0], "is not a relmatch model");
    assertRejected(new byte[500], "is not a relmatch model");
    assertThatThrownBy(() -> GmnModel.read(directory.resolve("none")))
        .hasMessageStartingWith("Model file not found");
  }

  @Test
  void increasesBundledProbabilitiesWithEachScore() {
    Calibration calibration = GmnModel.loadBundled().getCalibration();
    assertThat(calibration).isNotEqualTo(Calibration.NONE);
    assertThat(calibration.predictProbability(0.9, 0.8))
        .isGreaterThan(calibration.predictProbability(0.1, 0.8));
    assertThat(calibration.predictProbability(null, 0.9))
        .isGreaterThan(calibration.predictProbability(null, 0.3));
    assertThat(calibration.predictProbabilityFromText(0.9))
        .isGreaterThan(calibration.predictProbabilityFromText(0.3));
  }

  private void assertRejected(byte[] bytes, String expectedMessage) {
    assertThatThrownBy(() -> GmnModel.read(Files.write(directory.resolve("bad.gmn"), bytes)))
        .isInstanceOf(ModelException.class)
        .hasMessageContaining("bad.gmn " + expectedMessage);
  }
}
