package dev.relmatch.suite;

import com.google.common.base.Splitter;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Resolves field paths such as {@code expected.sql} and {@code choices[0].text}. */
final class NestedFields {
  private static final Splitter PATH_SPLITTER = Splitter.onPattern("[.\\[\\]]").omitEmptyStrings();

  private NestedFields() {}

  static List<String> splitPath(String path) {
    return PATH_SPLITTER.splitToList(path);
  }

  /**
   * Returns a copy of {@code object} in which the value at {@code path} is a top-level property
   * named {@code name}, or {@code object} itself if it has no such value.
   */
  static JsonNode moveToTopLevel(JsonNode object, List<String> path, String name) {
    if (findValue(object, path).isMissingNode()) {
      return object;
    }
    ObjectNode copy = (ObjectNode) object.deepCopy();
    copy.set(name, findValue(copy, path));
    if (findValue(copy, path.subList(0, path.size() - 1)) instanceof ObjectNode parent) {
      parent.remove(path.getLast());
    }
    return copy;
  }

  private static JsonNode findValue(JsonNode object, List<String> path) {
    JsonNode value = object;
    for (String segment : path) {
      value =
          value.isArray() && segment.matches("\\d{1,9}")
              ? value.path(Integer.parseInt(segment))
              : value.path(segment);
    }
    return value;
  }
}
