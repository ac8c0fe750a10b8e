package dev.relmatch.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.relmatch.suite.JsonTree;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * An append-only JSON Lines file of replies, keyed by a hash of the agent and the request. Only the
 * offsets are kept in memory. Thread-safe.
 */
final class ReplyLog implements AutoCloseable {
  private record ByteRange(long offset, int length) {}

  /** Unlike a FileChannel, it stays open when a writing thread is interrupted. */
  private final RandomAccessFile file;

  private final Map<String, ByteRange> rangesByKey = new HashMap<>();

  /** Indexes the file, skipping a line that a crash left incomplete. */
  ReplyLog(Path path) throws IOException {
    if (Files.exists(path)) {
      // In ISO-8859-1, a line's length is its number of bytes.
      try (BufferedReader lines = Files.newBufferedReader(path, ISO_8859_1)) {
        indexLines(lines);
      }
    }
    file = new RandomAccessFile(path.toFile(), "rw");
  }

  synchronized boolean containsReply(String key) {
    return rangesByKey.containsKey(key);
  }

  synchronized AgentReply readReply(String key) throws IOException {
    ByteRange range = requireNonNull(rangesByKey.get(key), key);
    byte[] line = new byte[range.length];
    file.seek(range.offset);
    file.readFully(line);
    JsonNode entry = JsonTree.read(new String(line, UTF_8));
    return new AgentReply(entry.path("reply"), entry.path("latency_ms").asLong(0), null);
  }

  synchronized void appendReply(String key, String id, AgentReply reply) throws IOException {
    if (file.length() > 0) {
      file.seek(file.length() - 1);
      if (file.read() != '\n') {
        file.write('\n');
      }
    }
    JsonNode entry =
        JsonTree.createObject()
            .put("key", key)
            .put("id", id)
            .put("latency_ms", reply.latencyMillis())
            .set("reply", reply.json());
    byte[] line = (JsonTree.toCompactString(entry) + "\n").getBytes(UTF_8);
    var range = new ByteRange(file.length(), line.length);
    file.write(line);
    file.getFD().sync();
    rangesByKey.put(key, range);
  }

  @Override
  public synchronized void close() throws IOException {
    file.close();
  }

  private void indexLines(BufferedReader lines) throws IOException {
    long offset = 0;
    var line = new StringBuilder();
    // readLine would hide the length of a CRLF, which a checkout can give to a committed baseline.
    for (int character = lines.read();
        character >= 0 || !line.isEmpty();
        character = lines.read()) {
      if (character >= 0 && character != '\n') {
        line.append((char) character);
        continue;
      }
      try {
        JsonNode entry = JsonTree.read(line.toString());
        if (entry.path("reply").has("pred")) {
          rangesByKey.put(entry.path("key").asString(""), new ByteRange(offset, line.length()));
        }
      } catch (JacksonException _) {
        // The call is repeated.
      }
      offset += line.length() + 1;
      line.setLength(0);
    }
  }
}
