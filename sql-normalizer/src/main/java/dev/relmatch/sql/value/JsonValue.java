package dev.relmatch.sql.value;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import com.google.common.base.CharMatcher;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A JSON document.
 *
 * @param content null for JSON's null; otherwise a {@code Boolean}, a {@code BigDecimal}, a {@code
 *     String}, a {@code List} of such contents, or a {@code Map} from names to such contents
 */
public record JsonValue(@Nullable Object content) {
  private static final Pattern PATH_STEP =
      Pattern.compile("\\G(?:\\.([A-Za-z_]\\w*)|\\[(\\d{1,9})\\])");

  /** Returns the member {@code name}; null if this is not an object that has it. */
  public @Nullable JsonValue findMember(String name) {
    return content instanceof Map<?, ?> members && members.containsKey(name)
        ? new JsonValue(members.get(name))
        : null;
  }

  /** Returns the element at the 0-based {@code index}; null if this is not an array that has it. */
  public @Nullable JsonValue findElement(long index) {
    return content instanceof List<?> elements && index >= 0 && index < elements.size()
        ? new JsonValue(elements.get((int) index))
        : null;
  }

  /**
   * Returns the value at a {@code path} such as {@code $.items[0].name}; null if there is none.
   * Engines differ on wildcards, and on a step that does not fit the kind of its container.
   */
  public @Nullable JsonValue findPath(String path) {
    requireModelled(path.startsWith("$"), "this JSON path");
    JsonValue current = this;
    int end = 0;
    for (Matcher step = PATH_STEP.matcher(path.substring(1)); step.find(); end = step.end()) {
      if (current != null) {
        boolean isIndex = step.group(1) == null;
        requireModelled(isIndex == (current.content instanceof List), "this JSON path");
        current =
            isIndex
                ? current.findElement(Long.parseLong(step.group(2)))
                : current.findMember(step.group(1));
      }
    }
    requireModelled(end == path.length() - 1, "this JSON path");
    return current;
  }

  /** Returns the elements of an array. */
  public List<JsonValue> getElements() {
    if (!(content instanceof List<?> elements)) {
      throw new NotModelledException("the elements of a JSON value that is not an array");
    }
    return elements.stream().map(JsonValue::new).toList();
  }

  /** Returns the member names of an object: by length and then by code if {@code sorted}. */
  public List<String> getNames(boolean sorted) {
    if (!(content instanceof Map<?, ?> members)) {
      throw new NotModelledException("the members of a JSON value that is not an object");
    }
    List<String> names = members.keySet().stream().map(String::valueOf).toList();
    if (!sorted || names.size() < 2) {
      return names;
    }
    requireModelled(
        names.stream().allMatch(CharMatcher.ascii()::matchesAllOf),
        "the order of non-ASCII JSON names");
    return names.stream()
        .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  /** Whether this is an array or an object. */
  public boolean isContainer() {
    return content instanceof List || content instanceof Map;
  }
}
