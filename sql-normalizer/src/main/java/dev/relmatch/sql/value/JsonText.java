package dev.relmatch.sql.value;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Reads and writes the JSON documents on whose meaning all engines agree. */
public final class JsonText {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(32).maxNumberLength(18).build())
          .build();
  private static final Pattern PLAIN_NUMBER = Pattern.compile("(?!-0[.0]*$)-?[\\d.]+");

  private JsonText() {}

  /**
   * Parses {@code text}, keeping the order of object members. Malformed text, duplicate names,
   * exponents and control characters are not modelled.
   */
  public static JsonValue parse(String text) {
    requireModelled(!text.contains("\\u"), "a Unicode escape in JSON");
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
      requireModelled(parser.nextToken() != null, "empty text as JSON");
      JsonValue document = new JsonValue(readContent(parser));
      requireModelled(parser.nextToken() == null, "text after a JSON document");
      return document;
    } catch (JacksonException _) {
      throw new NotModelledException("text that is not JSON");
    }
  }

  /** Whether {@link #parse} accepts {@code text}. */
  public static boolean canParse(String text) {
    try {
      parse(text);
      return true;
    } catch (NotModelledException _) {
      return false;
    }
  }

  private static @Nullable Object readContent(JsonParser parser) {
    return switch (parser.currentToken()) {
      case START_ARRAY -> {
        List<@Nullable Object> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          elements.add(readContent(parser));
        }
        yield elements;
      }
      case START_OBJECT -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
          requireModelled(!members.containsKey(name), "duplicate names in a JSON object");
          parser.nextToken();
          members.put(name, readContent(parser));
        }
        yield members;
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
        requireModelled(PLAIN_NUMBER.matcher(parser.getString()).matches(), "this JSON number");
        yield new BigDecimal(parser.getString());
      }
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_STRING -> parser.getString();
      default -> null;
    };
  }

  /** Formats {@code document} without spaces, with object members in their stored order. */
  public static String formatCompact(JsonValue document) {
    return formatContent(document.content(), false, UnaryOperator.identity());
  }

  /** Formats {@code document} with a space after separators, and with sorted object members. */
  public static String formatNormalized(JsonValue document) {
    return formatContent(document.content(), true, UnaryOperator.identity());
  }

  /** Returns text that is equal exactly for documents with equal values. */
  static String formatComparisonKey(JsonValue document) {
    return formatContent(document.content(), true, BigDecimal::stripTrailingZeros);
  }

  private static String formatContent(
      @Nullable Object content, boolean normalized, UnaryOperator<BigDecimal> rescaling) {
    String space = normalized ? " " : "";
    JsonValue json = new JsonValue(content);
    return switch (content) {
      case List<?> elements ->
          elements.stream()
              .map(element -> formatContent(element, normalized, rescaling))
              .collect(Collectors.joining("," + space, "[", "]"));
      case Map<?, ?> members ->
          json.getNames(normalized).stream()
              .map(name ->
                  quoteString(name)
                      + ":"
                      + space
                      + formatContent(members.get(name), normalized, rescaling))
              .collect(Collectors.joining("," + space, "{", "}"));
      case String text -> quoteString(text);
      case BigDecimal number -> rescaling.apply(number).toPlainString();
      case null, default -> String.valueOf(content);
    };
  }

  private static String quoteString(String text) {
    requireModelled(
        CharMatcher.javaIsoControl().matchesNoneOf(text), "a control character in JSON");
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
