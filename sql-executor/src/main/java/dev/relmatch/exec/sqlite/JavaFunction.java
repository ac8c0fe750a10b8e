package dev.relmatch.exec.sqlite;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function written in Java. Values are null, Long, Double, String or {@code byte[]}. */
@FunctionalInterface
public interface JavaFunction {
  /** The result. An exception fails the query with its message. */
  @Nullable Object apply(List<@Nullable Object> operands);
}
