package dev.relmatch.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.relmatch.suite.AgentCall;
import dev.relmatch.suite.InputException;
import dev.relmatch.suite.JsonTree;
import dev.relmatch.suite.PairFields;
import dev.relmatch.suite.SuitePair;
import dev.relmatch.suite.TextFile;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The outcome of a call.
 *
 * @param json the reply's object, or {@code pred} with a plain-text reply
 * @param error null unless the call failed, in which case {@code pred} is empty
 */
record AgentReply(JsonNode json, long latencyMillis, @Nullable String error) {
  private static final String PRED = "pred";
  private static final List<String> PAIR_FIELDS = List.of(PRED, "retrieved", "steps", "report");

  static AgentReply ofFailure(AgentCallException failure, long latencyMillis) {
    return new AgentReply(
        JsonTree.createObject().put(PRED, ""), latencyMillis, failure.getMessage());
  }

  /**
   * Parses {@code bytes}, and throws if they are neither text nor a JSON object with a prediction.
   */
  static AgentReply parseReply(byte[] bytes, long latencyMillis) throws AgentCallException {
    try {
      String text =
          TextFile.stripByteOrderMark(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString())
              .strip();
      if (text.indexOf('\0') >= 0) {
        throw new AgentCallException("The reply is not text: it contains a NUL character", false);
      }
      var reply =
          new AgentReply(
              text.startsWith("{") ? parseObject(text) : JsonTree.createObject().put(PRED, text),
              latencyMillis,
              null);
      var _ = reply.toPartialPair();
      return reply;
    } catch (CharacterCodingException _) {
      throw new AgentCallException("The reply is not valid UTF-8", false);
    } catch (JacksonException e) {
      throw new AgentCallException(
          "The reply is not valid JSON: " + JsonTree.describeError(e), false);
    } catch (InputException _) {
      throw new AgentCallException(
          "The reply's 'pred' must be a string or a list of strings", false);
    }
  }

  /** Returns the reply's pair fields. An agent cannot set any other, such as the gold. */
  SuitePair toPartialPair() {
    return PairFields.CANONICAL.readPartial(json.asObject().deepCopy().retain(PAIR_FIELDS));
  }

  AgentCall toCall(int sampleIndex) {
    JsonNode usage = json.has("usage") ? json.get("usage") : json;
    Double tokenCount = findNumber(json.path("tokens"), usage.path("total_tokens"));
    Double inputCount = findNumber(usage.path("input_tokens"), usage.path("prompt_tokens"));
    Double outputCount = findNumber(usage.path("output_tokens"), usage.path("completion_tokens"));
    if (tokenCount == null && inputCount != null && outputCount != null) {
      tokenCount = inputCount + outputCount;
    }
    return new AgentCall(
        sampleIndex,
        latencyMillis,
        tokenCount == null ? null : tokenCount.longValue(),
        findNumber(json.path("cost"), usage.path("cost")),
        error);
  }

  private static JsonNode parseObject(String text) throws AgentCallException {
    ObjectNode object = JsonTree.read(text).asObject();
    if (!object.has(PRED) && object.path("sql").isString()) {
      object.set(PRED, object.get("sql"));
    }
    if (!object.has(PRED)) {
      throw new AgentCallException("The reply has no field 'pred': " + text, false);
    } else if (object.hasNonNull("error")
        && (object.get(PRED).isNull() || object.get(PRED).asString("[]").isBlank())
        && !object.get("error").asString("{}").matches("|false")) {
      // Otherwise an error would pass as the abstention that an unanswerable question expects.
      throw new AgentCallException("The agent reported an error: " + object.get("error"), false);
    }
    return object;
  }

  private static @Nullable Double findNumber(JsonNode... candidates) {
    return Stream.of(candidates)
        .filter(JsonNode::isNumber)
        .map(number -> number.asDouble(Double.NaN))
        .filter(Double::isFinite)
        .findFirst()
        .orElse(null);
  }
}
