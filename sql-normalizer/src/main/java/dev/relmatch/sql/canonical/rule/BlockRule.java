package dev.relmatch.sql.canonical.rule;

import dev.relmatch.sql.plan.Select;
import org.jspecify.annotations.Nullable;

/** A rule for a query block. */
public non-sealed interface BlockRule extends Rule {
  /** The replacement, or null where the rule does not apply. */
  @Nullable Select apply(Select select, PlanRuleContext context);
}
