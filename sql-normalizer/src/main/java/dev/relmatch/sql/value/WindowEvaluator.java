package dev.relmatch.sql.value;

import org.jspecify.annotations.Nullable;

/** Computes a ranking or navigation function for one row of a partition. */
@FunctionalInterface
public non-sealed interface WindowEvaluator extends FunctionEvaluator {
  @Nullable Object evaluate(WindowInput input);
}
