package dev.relmatch.sql.value;

import org.jspecify.annotations.Nullable;

/** Computes a scalar function or operator. A strict function is never called with a NULL. */
@FunctionalInterface
public non-sealed interface ScalarEvaluator extends FunctionEvaluator {
  @Nullable Object evaluate(Arguments arguments);

  /**
   * Returns an evaluator that gives NULL if an argument is NULL, and else calls {@code evaluator}.
   */
  static ScalarEvaluator ofStrict(ScalarEvaluator evaluator) {
    return arguments -> arguments.hasNull() ? null : evaluator.evaluate(arguments);
  }
}
