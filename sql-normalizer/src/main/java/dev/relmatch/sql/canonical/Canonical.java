package dev.relmatch.sql.canonical;

import dev.relmatch.sql.canonical.metadata.Constraint;
import dev.relmatch.sql.plan.Query;
import java.util.List;

/**
 * A query in canonical form. Its columns keep their order, and its sources are numbered from 0.
 *
 * @param original the query as it was bound
 * @param rules the names of the rules that fired, in the order of their first use
 * @param constraints those on which the rules relied
 */
public record Canonical(
    Query query, Query original, List<String> rules, List<Constraint> constraints) {
  public Canonical {
    rules = List.copyOf(rules);
    constraints = List.copyOf(constraints);
  }
}
