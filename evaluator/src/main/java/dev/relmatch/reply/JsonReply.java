package dev.relmatch.reply;

import com.google.common.base.Ascii;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the query from a reply that is a JSON object, such as structured output or a tool call. */
final class JsonReply {
  private static final Pattern OBJECT_START = Pattern.compile("\\s*+\\{\\s*+[\"']");

  private static final Pattern EMBEDDED_OBJECT_START =
      Pattern.compile("(?:(?m:^)[ \\t]*+\\[?|:[ \\t]++)(?=\\{\\s*+\")");
  private static final Pattern CORRECTED_FIELD =
      Pattern.compile("(final|corrected|revised|fixed)(sql|sqlquery|query|answer)");
  private static final int MAX_EMBEDDED_OBJECT_COUNT = 20;

  /** In descending priority; in lower case and without separators. */
  private static final List<String> QUERY_FIELDS =
      List.of(
          "finalsql",
          "finalsqlquery",
          "finalquery",
          "sql",
          "sqlquery",
          "query",
          "finalanswer",
          "answer",
          "arguments",
          "input");

  /** Lazy holder, so that plain SQL does not initialize Jackson. */
  private static final class MapperHolder {
    static final JsonMapper MAPPER =
        JsonMapper.builder()
            .enable(
                JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                JsonReadFeature.ALLOW_SINGLE_QUOTES,
                JsonReadFeature.ALLOW_TRAILING_COMMA)
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
  }

  private JsonReply() {}

  static boolean isJson(String text) {
    return OBJECT_START.matcher(text).lookingAt();
  }

  /** Returns empty if {@code json} is malformed or has none of {@code QUERY_FIELDS}. */
  static Optional<String> findQuery(String json) {
    try {
      return findQuery(MapperHolder.MAPPER.readTree(json));
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }

  /** Returns the text after the first value of {@code json}; empty if that value is malformed. */
  static Optional<String> findTrailingText(String json) {
    try (JsonParser parser = MapperHolder.MAPPER.createParser(json.toCharArray())) {
      parser.nextToken();
      parser.skipChildren();
      return Optional.of(json.substring((int) parser.currentLocation().getCharOffset()));
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }

  /**
   * Returns the query of the last object in {@code prose} that starts a line or follows a colon.
   */
  static Optional<String> findLastEmbeddedQuery(String prose) {
    return EMBEDDED_OBJECT_START.matcher(prose).results().toList().reversed().stream()
        .limit(MAX_EMBEDDED_OBJECT_COUNT)
        .flatMap(start -> findQuery(prose.substring(start.end())).stream())
        .findFirst();
  }

  private static Optional<String> findQuery(JsonNode node) {
    if (!node.isObject()) {
      return Optional.of(node.isString() ? node.stringValue() : "");
    }
    SequencedMap<String, JsonNode> fields = new LinkedHashMap<>();
    node.forEachEntry(
        (name, value) -> fields.put(Ascii.toLowerCase(name).replaceAll("[-_ ]", ""), value));
    Stream<JsonNode> corrections =
        fields.sequencedKeySet().reversed().stream()
            .filter(CORRECTED_FIELD.asMatchPredicate())
            .map(fields::get)
            .filter(
                value -> value.isString() && FinalAnswer.containsStatement(value.stringValue()));
    return Stream.concat(corrections, QUERY_FIELDS.stream().map(fields::get))
        .filter(Objects::nonNull)
        .findFirst()
        .flatMap(JsonReply::findQuery);
  }
}
