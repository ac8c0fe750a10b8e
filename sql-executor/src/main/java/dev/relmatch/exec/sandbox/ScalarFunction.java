package dev.relmatch.exec.sandbox;

import dev.relmatch.exec.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One operator or function, computed by a {@link Sandbox} under its clock. */
@FunctionalInterface
public interface ScalarFunction {
  /**
   * Returns one row of one column, or a failure. {@code operands} has a value for each operand,
   * including literals.
   */
  Outcome apply(List<@Nullable Object> operands);
}
