package dev.relmatch.exec.interpreter;

import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Select;
import org.jspecify.annotations.Nullable;

/** Receives the intermediate results of interpretation, as coverage feedback for a search. */
public interface ExecutionObserver {
  /** Records the result of a call of type BOOLEAN. */
  void recordCondition(Call condition, @Nullable Object result);

  /** Records the non-NULL run-time operands of a comparison. */
  void recordOperands(Call comparison, Object left, Object right);

  /** Records one output row of {@code block}; {@code outputs} must not be retained. */
  void recordRow(Select block, @Nullable Object[] outputs);
}
