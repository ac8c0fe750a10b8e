package dev.relmatch.sql.canonical.rule;

import dev.relmatch.sql.plan.Expr;
import org.jspecify.annotations.Nullable;

/** A rule for one node of an expression whose children are already normal. */
public non-sealed interface ExprRule extends Rule {
  /** The replacement, or null where the rule does not apply. */
  @Nullable Expr apply(Expr expr, ExprRuleContext context);
}
