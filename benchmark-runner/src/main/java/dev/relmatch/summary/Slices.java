package dev.relmatch.summary;

import dev.relmatch.Result;
import dev.relmatch.suite.SuitePair;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The groups to which a pair belongs. */
public final class Slices {
  private static final List<String> LEVELS =
      List.of("easy", "simple", "medium", "moderate", "hard", "challenging", "extra");

  /**
   * Orders Spider's and BIRD's levels by ascending difficulty, then other values lexicographically.
   */
  public static final Comparator<String> ORDER =
      Comparator.<String>comparingInt(
              value -> LEVELS.contains(value) ? LEVELS.indexOf(value) : LEVELS.size())
          .thenComparing(Comparator.naturalOrder());

  private Slices() {}

  /**
   * Returns the pair's values by dimension: its database, its gold's features, and its tags, which
   * take precedence.
   */
  public static Map<String, List<String>> of(SuitePair pair, Result result) {
    Map<String, List<String>> slices = new LinkedHashMap<>();
    if (pair.dbId() != null) {
      slices.put("database", List.of(pair.dbId()));
    }
    slices.putAll(result.slices());
    slices.putAll(pair.tags());
    return slices;
  }
}
