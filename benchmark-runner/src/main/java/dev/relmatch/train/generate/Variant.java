package dev.relmatch.train.generate;

import dev.relmatch.graph.Category;
import java.util.List;

/**
 * A mutated or rewritten query that binds.
 *
 * @param mutationCategories the category of each applied mutation; a mutation may preserve
 *     semantics
 */
public record Variant(String sql, List<Category> mutationCategories) {
  public Variant {
    mutationCategories = List.copyOf(mutationCategories);
  }
}
