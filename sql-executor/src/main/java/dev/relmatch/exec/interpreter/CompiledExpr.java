package dev.relmatch.exec.interpreter;

import dev.relmatch.sql.value.Values;
import org.jspecify.annotations.Nullable;

/** An expression whose operators have been resolved. */
@FunctionalInterface
interface CompiledExpr {
  /** Evaluates over {@code frame}, which holds the current row of each source by source id. */
  @Nullable Object evaluate(@Nullable Object[][] frame);

  static @Nullable Object[] evaluateAll(CompiledExpr[] exprs, @Nullable Object[][] frame) {
    @Nullable Object[] values = new Object[exprs.length];
    for (int index = 0; index < values.length; index++) {
      values[index] = exprs[index].evaluate(frame);
    }
    return values;
  }

  static boolean areAllTrue(CompiledExpr[] conditions, @Nullable Object[][] frame) {
    for (CompiledExpr condition : conditions) {
      if (!Values.isTrue(condition.evaluate(frame))) {
        return false;
      }
    }
    return true;
  }
}
