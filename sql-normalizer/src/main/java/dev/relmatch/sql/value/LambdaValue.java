package dev.relmatch.sql.value;

import org.jspecify.annotations.Nullable;

/** A lambda argument, closed over the current row. */
@FunctionalInterface
public interface LambdaValue {
  @Nullable Object apply(@Nullable Object... parameters);
}
