package dev.relmatch.sql.canonical.rule;

import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import org.jspecify.annotations.Nullable;

/** A rule for a UNION, INTERSECT or EXCEPT, whose inputs are always blocks. */
public non-sealed interface SetRule extends Rule {
  /** The replacement, or null where the rule does not apply. */
  @Nullable Plan apply(SetOperation set, PlanRuleContext context);
}
