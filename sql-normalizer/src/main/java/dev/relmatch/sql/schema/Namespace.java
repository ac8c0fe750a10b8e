package dev.relmatch.sql.schema;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Resolves names that may have more or fewer qualifiers than their declaration. */
public final class Namespace<T> {
  private static final Set<String> DEFAULT_QUALIFIERS = Set.of("main", "public", "default");

  private final Map<String, List<T>> byUnqualifiedName = new HashMap<>();
  private final Function<T, List<String>> pathOf;

  public Namespace(Function<T, List<String>> pathOf) {
    this.pathOf = pathOf;
  }

  public void add(T item) {
    byUnqualifiedName
        .computeIfAbsent(toLookupKey(pathOf.apply(item)), _ -> new ArrayList<>(1))
        .add(item);
  }

  public void remove(T item) {
    byUnqualifiedName
        .computeIfAbsent(toLookupKey(pathOf.apply(item)), _ -> new ArrayList<>(1))
        .remove(item);
  }

  /** Returns all items with the unqualified name of {@code path}, ignoring case. */
  public List<T> findByUnqualifiedName(List<String> path) {
    return byUnqualifiedName.getOrDefault(toLookupKey(path), List.of());
  }

  /**
   * Resolves {@code path} to a single item. Among several candidates, prefers the default schema,
   * then an exact case match.
   */
  public Optional<T> find(List<String> path) {
    List<T> candidates = findByUnqualifiedName(path);
    if (path.size() > 1) {
      candidates = filterByPath(candidates, declared -> haveMatchingQualifiers(declared, path));
    } else if (candidates.size() > 1) {
      List<T> inDefaultSchema = filterByPath(candidates, Namespace::isInDefaultSchema);
      candidates = inDefaultSchema.isEmpty() ? candidates : inDefaultSchema;
    }
    if (candidates.size() > 1) {
      candidates =
          filterByPath(
              candidates,
              declared -> getUnqualifiedName(declared).equals(getUnqualifiedName(path)));
    }
    return candidates.size() == 1 ? Optional.of(candidates.getFirst()) : Optional.empty();
  }

  /**
   * Whether {@code left} and {@code right} are in the same schema; an unqualified name is in the
   * default schema.
   */
  public static boolean haveMatchingQualifiers(List<String> left, List<String> right) {
    int commonLength = Math.min(left.size(), right.size());
    if (commonLength == 1) {
      return isInDefaultSchema(left) && isInDefaultSchema(right);
    }
    for (int offsetFromEnd = 2; offsetFromEnd <= commonLength; offsetFromEnd++) {
      if (!Ascii.equalsIgnoreCase(
          left.get(left.size() - offsetFromEnd), right.get(right.size() - offsetFromEnd))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isInDefaultSchema(List<String> path) {
    return path.size() == 1
        || DEFAULT_QUALIFIERS.contains(Ascii.toLowerCase(path.get(path.size() - 2)));
  }

  private List<T> filterByPath(List<T> items, Predicate<List<String>> predicate) {
    return items.stream().filter(item -> predicate.test(pathOf.apply(item))).toList();
  }

  private static String getUnqualifiedName(List<String> path) {
    return path.getLast();
  }

  private static String toLookupKey(List<String> path) {
    return Ascii.toLowerCase(getUnqualifiedName(path));
  }
}
