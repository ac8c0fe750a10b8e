package dev.relmatch.sql.value;

import org.jspecify.annotations.Nullable;

/** Computes an aggregate over a group or a window frame. */
@FunctionalInterface
public non-sealed interface AggregateEvaluator extends FunctionEvaluator {
  @Nullable Object evaluate(AggregateInput input);
}
