package dev.relmatch.sql.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes the rows of a table function. Arguments may be NULL. */
@FunctionalInterface
public non-sealed interface TableEvaluator extends FunctionEvaluator {
  List<@Nullable Object[]> evaluate(Arguments arguments);
}
