package dev.relmatch.graph.gmn;

import dev.relmatch.graph.gmn.Calibration.LogisticModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * A network's weights and calibration. Immutable, and independent of PyTorch.
 *
 * <p>The file is big-endian: a magic number, the file format, the graph format, a byte for each
 * {@link NetworkComponent}, ten calibration doubles, the weights as floats, and a CRC-32 of all
 * preceding bytes.
 */
public final class GmnModel {
  private static final String BUNDLED_RESOURCE = "relmatch.gmn";
  private static final int MAGIC = 0x524d474e; // "RMGN"
  private static final int FORMAT = 1;
  private static final int HEADER_BYTES = 3 * Integer.BYTES;
  private static final int FILE_BYTES =
      HEADER_BYTES
          + NetworkComponent.values().length
          + 10 * Double.BYTES
          + ParameterLayout.SIZE * Float.BYTES
          + Integer.BYTES;

  private final float[] weights;
  private final Set<NetworkComponent> components;
  private final Calibration calibration;

  GmnModel(float[] weights, Set<NetworkComponent> components, Calibration calibration) {
    this.weights = weights.clone();
    this.components = Set.copyOf(components);
    this.calibration = calibration;
  }

  /** Creates a model with random initial weights. */
  public static GmnModel createUntrained(long seed, Set<NetworkComponent> components) {
    return new GmnModel(ParameterLayout.createInitialWeights(seed), components, Calibration.NONE);
  }

  /** The model in the jar. */
  public static GmnModel loadBundled() {
    try (InputStream in = GmnModel.class.getResourceAsStream(BUNDLED_RESOURCE)) {
      if (in == null) {
        throw new ModelException("Bundled model resource not found: models/" + BUNDLED_RESOURCE);
      }
      return read(in, "The bundled model");
    } catch (IOException e) {
      throw new ModelException("Cannot read the bundled model: " + e.getMessage(), e);
    }
  }

  /**
   * Reads a model file.
   *
   * @throws ModelException if {@code file} is unreadable, corrupt or of an unsupported format
   */
  public static GmnModel read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    } catch (NoSuchFileException e) {
      throw new ModelException("Model file not found: " + file, e);
    } catch (IOException e) {
      throw new ModelException("Cannot read model file " + file + ": " + e.getMessage(), e);
    }
  }

  /** Whether {@code file} starts with the magic number, regardless of its format version. */
  public static boolean isModelFile(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return hasMagic(in.readNBytes(HEADER_BYTES));
    }
  }

  private static boolean hasMagic(byte[] bytes) {
    return bytes.length >= HEADER_BYTES && ByteBuffer.wrap(bytes).getInt() == MAGIC;
  }

  private static GmnModel read(InputStream in, String name) throws IOException {
    byte[] bytes = in.readNBytes(FILE_BYTES + 1);
    if (!hasMagic(bytes)) {
      throw new ModelException(name + " is not a relmatch model");
    }
    ByteBuffer buffer = ByteBuffer.wrap(bytes).position(Integer.BYTES);
    checkFormat(name, "model file format", buffer.getInt(), FORMAT);
    checkFormat(name, "graph format", buffer.getInt(), EncodedPair.FORMAT);
    if (bytes.length != FILE_BYTES
        || buffer.getInt(FILE_BYTES - Integer.BYTES) != computeChecksum(bytes)) {
      throw new ModelException(name + " is corrupt: length or checksum mismatch");
    }
    Set<NetworkComponent> components = EnumSet.noneOf(NetworkComponent.class);
    for (NetworkComponent component : NetworkComponent.values()) {
      if (buffer.get() != 0) {
        components.add(component);
      }
    }
    Calibration calibration =
        new Calibration(
            buffer.getDouble(),
            readLogisticModel(buffer),
            readLogisticModel(buffer),
            readLogisticModel(buffer));
    float[] weights = new float[ParameterLayout.SIZE];
    buffer.asFloatBuffer().get(weights);
    return new GmnModel(weights, components, calibration);
  }

  private static void checkFormat(String name, String formatName, int actual, int expected) {
    if (actual != expected) {
      throw new ModelException(
          name
              + (" has " + formatName + " " + actual + ", expected " + expected)
              + ". Retrain it with `relmatch train`, or use the bundled model");
    }
  }

  private static LogisticModel readLogisticModel(ByteBuffer buffer) {
    return new LogisticModel(buffer.getDouble(), buffer.getDouble(), buffer.getDouble());
  }

  private static int computeChecksum(byte[] fileBytes) {
    CRC32 crc = new CRC32();
    crc.update(fileBytes, 0, FILE_BYTES - Integer.BYTES);
    return (int) crc.getValue();
  }

  /** Writes the model to {@code file} atomically. */
  public void write(Path file) throws IOException {
    AtomicFileWriter.write(file, toBytes());
  }

  byte[] toBytes() {
    ByteBuffer buffer = ByteBuffer.allocate(FILE_BYTES);
    buffer.putInt(MAGIC).putInt(FORMAT).putInt(EncodedPair.FORMAT);
    for (NetworkComponent component : NetworkComponent.values()) {
      buffer.put((byte) (components.contains(component) ? 1 : 0));
    }
    buffer.putDouble(calibration.gmnWeight());
    for (LogisticModel logisticModel :
        List.of(calibration.withGmn(), calibration.withoutGmn(), calibration.withoutPlans())) {
      buffer
          .putDouble(logisticModel.intercept())
          .putDouble(logisticModel.gmnWeight())
          .putDouble(logisticModel.similarityWeight());
    }
    buffer.asFloatBuffer().put(weights);
    return buffer.putInt(FILE_BYTES - Integer.BYTES, computeChecksum(buffer.array())).array();
  }

  /** The graph format and the file's checksum, such as {@code 1-9f3c02ab}. */
  public String getVersion() {
    return EncodedPair.FORMAT + "-" + HexFormat.of().toHexDigits(computeChecksum(toBytes()));
  }

  public Calibration getCalibration() {
    return calibration;
  }

  public GmnModel withCalibration(Calibration replacement) {
    return new GmnModel(weights, components, replacement);
  }

  Set<NetworkComponent> getComponents() {
    return components;
  }

  float[] getWeights() {
    return weights.clone();
  }
}
