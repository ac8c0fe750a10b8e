package dev.relmatch.sql.function;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Type;
import java.util.List;

/** The DISTINCT, FILTER, ORDER BY and OVER of the aggregate or window call that is being bound. */
public interface AggregateClauses {
  /** Builds a call of {@code function} with these clauses. */
  Expr buildCall(FunctionDefinition function, List<Expr> operands, Type type);

  boolean isDistinct();

  /** Whether the order is written as WITHIN GROUP. */
  default boolean isWithinGroup() {
    return false;
  }

  /** Whether the call's input may have zero rows. */
  boolean mayHaveEmptyInput();
}
