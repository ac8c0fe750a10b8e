package dev.relmatch.input;

import dev.relmatch.suite.JsonTree;
import dev.relmatch.suite.PairFields;
import dev.relmatch.suite.Problems;
import dev.relmatch.suite.Records;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Streams predictions from JSON as records: BIRD's object from key to text, a list of texts or of
 * {@code [key, text]}, or objects with a field for the prediction.
 */
final class JsonPredictions implements Records {
  /**
   * Synthetic field names for a plain-text prediction and its key. The NUL prefix avoids collisions
   * with user fields.
   */
  static final String TEXT_FIELD = "\0text";

  static final String KEY_FIELD = "\0key";

  private final Path file;
  private final JsonParser parser;
  private final PairFields fields;
  private final Problems problems;
  private final Deque<LocatedRecord> pendingRecords = new ArrayDeque<>();
  private boolean inArray;

  JsonPredictions(Path file, BufferedReader reader, PairFields fields, Problems problems)
      throws IOException {
    this.file = file;
    this.parser = JsonTree.createParser(reader);
    this.fields = fields;
    this.problems = problems;
  }

  @Override
  public @Nullable LocatedRecord next() throws IOException {
    try {
      while (pendingRecords.isEmpty() && parser.nextToken() != null) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.END_ARRAY || (token == JsonToken.START_ARRAY && !inArray)) {
          inArray = token == JsonToken.START_ARRAY;
        } else if (token == JsonToken.START_OBJECT && !inArray) {
          readMapOrRecord();
        } else {
          long line = getLineNumber();
          JsonNode value = JsonTree.read(parser);
          boolean keyed = value.isArray() && value.size() == 2;
          enqueueRecord(
              keyed ? value.get(0).asString("") : null, keyed ? value.get(1) : value, line);
        }
      }
    } catch (JacksonException e) {
      JsonTree.throwIfIoFailure(e);
      problems.add(file, JsonTree.getLineNumber(e), JsonTree.describeError(e));
      parser.close();
    }
    return pendingRecords.poll();
  }

  private void readMapOrRecord() throws IOException {
    long startLine = getLineNumber();
    ObjectNode object = JsonTree.createObject();
    Deque<Long> lines = new ArrayDeque<>();
    boolean isRecord = false;
    while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
      String key = parser.currentName();
      long line = getLineNumber();
      isRecord |= fields.isPairField(key);
      parser.nextToken();
      if (object.replace(key, JsonTree.read(parser)) == null) {
        lines.add(line);
      } else {
        problems.add(file, line, "duplicate key \"" + key + "\"");
      }
    }
    if (isRecord) {
      pendingRecords.add(new LocatedRecord(object, startLine));
      return;
    }
    for (Map.Entry<String, JsonNode> entry : object.properties()) {
      enqueueRecord(entry.getKey(), entry.getValue(), lines.remove());
    }
  }

  private void enqueueRecord(@Nullable String key, JsonNode value, long line) {
    ObjectNode record = value instanceof ObjectNode object ? object : JsonTree.createObject();
    if (!value.isObject()) {
      record.set(TEXT_FIELD, value.isNumber() ? null : value);
    }
    if (key != null) {
      record.put(KEY_FIELD, key);
    }
    pendingRecords.add(new LocatedRecord(record, line));
  }

  private long getLineNumber() {
    return parser.currentTokenLocation().getLineNr();
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
