package dev.relmatch.train.generate;

import dev.relmatch.sql.plan.Select;
import java.util.Optional;

/** A random mutation of one query block. */
@FunctionalInterface
interface PlanMutation {
  /**
   * Returns the mutated block, or empty if inapplicable. Only the root may change its output count.
   */
  Optional<Select> apply(MutationContext context);
}
