package dev.relmatch.llm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.relmatch.suite.JsonTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A disk cache of responses, with one file per request, named by the request's SHA-256 hash. */
final class LlmResponseCache {
  private static final String FORMAT_VERSION = "v1";

  private final Path directory;

  LlmResponseCache(Path root) {
    directory = root.resolve(FORMAT_VERSION);
    try {
      Files.createDirectories(directory);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "Cannot create cache directory "
              + root
              + ". Set the option llm-judge.cache to a writable directory",
          e);
    }
  }

  /** Serializes a request. Any change to this layout requires a new {@code FORMAT_VERSION}. */
  static String buildKey(String endpoint, String model, List<ChatMessage> messages) {
    ArrayNode entries = JsonTree.createObject().arrayNode();
    for (ChatMessage message : messages) {
      ObjectNode entry = entries.addObject();
      String type =
          switch (message.role()) {
            case SYSTEM -> {
              entry.put("text", message.text());
              yield "SYSTEM";
            }
            case USER -> {
              entry
                  .putArray("contents")
                  .addObject()
                  .put("text", message.text())
                  .put("type", "TEXT");
              yield "USER";
            }
            case ASSISTANT -> {
              entry.put("text", message.text()).putArray("toolExecutionRequests");
              entry.putObject("attributes");
              yield "AI";
            }
          };
      entry.put("type", type);
    }
    return String.join("\n", endpoint, model, JsonTree.toCompactString(entries));
  }

  Optional<JudgeResponse> findResponse(String key) {
    try {
      return JudgeResponse.parse(Files.readString(getCacheFile(key)));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  void storeResponse(String key, JudgeResponse response) {
    try {
      Path temporaryFile = Files.createTempFile(directory, "answer", ".tmp");
      Files.write(temporaryFile, response.toJson().getBytes(UTF_8));
      Files.move(temporaryFile, getCacheFile(key), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException _) {
      // A failed cache write is not fatal: the response is valid, and the next run repeats the
      // request.
    }
  }

  private Path getCacheFile(String key) {
    return directory.resolve(Hashing.sha256().hashString(key, UTF_8) + ".json");
  }
}
