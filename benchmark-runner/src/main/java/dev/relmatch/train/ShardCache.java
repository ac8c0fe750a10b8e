package dev.relmatch.train;

import dev.relmatch.Evaluator;
import dev.relmatch.graph.gmn.AtomicFileWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.json.JsonMapper;

/** Caches labelled pairs in shard files, so that an interrupted run resumes without relabelling. */
final class ShardCache {
  private static final int FORMAT_VERSION = 1;
  private static final JsonMapper JSON = new JsonMapper();

  private final Path directory;

  ShardCache(Path directory) throws IOException {
    this.directory = Files.createDirectories(directory);
  }

  /**
   * Returns the cached result of {@code loader}. {@code cacheKey} must encode all of the loader's
   * inputs.
   */
  List<LabelledPair> getOrComputePairs(
      String kind, String cacheKey, Supplier<List<LabelledPair>> loader) {
    String fingerprint =
        SchemaDatasetReader.computeFingerprint(
            FORMAT_VERSION + " " + Evaluator.version() + " " + cacheKey);
    Path file = directory.resolve(kind + "-" + fingerprint + ".json");
    try {
      if (Files.exists(file)) {
        return List.of(JSON.readValue(file.toFile(), LabelledPair[].class));
      }
      List<LabelledPair> pairs = loader.get();
      AtomicFileWriter.write(file, JSON.writeValueAsBytes(pairs));
      return pairs;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
