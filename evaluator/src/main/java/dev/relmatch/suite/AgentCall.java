package dev.relmatch.suite;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One call of the system under test, after its retries.
 *
 * @param sampleIndex the index of the first sample that the call produced
 * @param latencyMillis the duration of the last attempt
 * @param error why the call produced no reply; null if it produced one
 */
public record AgentCall(
    int sampleIndex,
    long latencyMillis,
    @Nullable Long tokenCount,
    @Nullable Double cost,
    @Nullable String error) {
  static AgentCall read(JsonNode json) {
    return new AgentCall(
        json.path("sample").asInt(0),
        json.path("latency_ms").asLong(0),
        json.path("tokens").isNumber() ? json.get("tokens").asLong(0) : null,
        json.path("cost").isNumber() ? json.get("cost").asDouble(0) : null,
        json.path("error").stringValue(null));
  }

  ObjectNode toJson() {
    ObjectNode json =
        JsonTree.createObject().put("sample", sampleIndex).put("latency_ms", latencyMillis);
    return json.put("tokens", tokenCount).put("cost", cost).put("error", error).removeNulls();
  }
}
