package dev.relmatch.slice;

import dev.relmatch.sql.syntax.Token;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Computes the slice keys of a result that are derived from the gold query. */
public final class QuerySlices {
  private QuerySlices() {}

  /**
   * Returns the {@code hardness} and {@code features} of {@code query}; empty if it has no SELECT.
   */
  public static Map<String, List<String>> of(List<Token> tokens) {
    StatementOutline outline = new StatementOutline(tokens);
    if (outline.getBlocks().isEmpty()) {
      return Map.of();
    }
    Map<String, List<String>> slices = new LinkedHashMap<>();
    slices.put("hardness", List.of(HardnessClassifier.of(outline)));
    slices.put("features", Features.of(outline));
    return Collections.unmodifiableMap(slices);
  }
}
