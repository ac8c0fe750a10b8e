package dev.relmatch.sql.bind;

import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;

/**
 * Detects volatile calls such as {@code random()}. A plan cannot express that two references share
 * one evaluation, so a query that requires this is unsupported.
 */
final class VolatileCalls {
  private VolatileCalls() {}

  /** Whether {@code expr} is an opaque call without column references or subqueries. */
  static boolean isVolatileCall(Expr expr) {
    return Exprs.isCallOf(expr, Op.OPAQUE)
        && !Exprs.contains(
            expr, node -> node instanceof Expr.ColumnRef || node instanceof Expr.Subquery);
  }

  /** Rejects {@code plan}, the repeated expansion of a CTE, if it contains a volatile call. */
  static void checkAbsent(Plan plan) {
    Plans.visit(
        plan,
        _ -> {},
        expr -> {
          if (isVolatileCall(expr)) {
            throw createDuplicateReadError(expr);
          }
        });
  }

  static PlanningException createDuplicateReadError(Expr call) {
    return PlanningException.ofUnsupported(
        "one result of " + ((Expr.Call) call).name() + "() is referenced more than once");
  }
}
