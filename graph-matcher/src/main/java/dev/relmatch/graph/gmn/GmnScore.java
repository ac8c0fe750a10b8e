package dev.relmatch.graph.gmn;

import org.jspecify.annotations.Nullable;

/**
 * The network's result for one pair.
 *
 * @param value the similarity in [0, 1], or null if the pair was not scored
 * @param reason why {@code value} is null; otherwise empty
 */
public record GmnScore(@Nullable Double value, String reason) {
  static GmnScore of(double value) {
    return new GmnScore(value, "");
  }

  static GmnScore ofFailure(String reason) {
    return new GmnScore(null, reason);
  }
}
