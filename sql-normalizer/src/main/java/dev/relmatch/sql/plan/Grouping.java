package dev.relmatch.sql.plan;

import java.util.List;

/**
 * A block's GROUP BY. With no keys there is exactly one group, even for empty input.
 *
 * @param sets for ROLLUP, CUBE and GROUPING SETS, each set's indexes into {@code keys}; otherwise
 *     empty
 */
public record Grouping(List<Expr> keys, List<List<Integer>> sets) {
  public Grouping {
    keys = List.copyOf(keys);
    sets = List.copyOf(sets);
  }

  public static Grouping of(List<Expr> keys) {
    return new Grouping(keys, List.of());
  }
}
