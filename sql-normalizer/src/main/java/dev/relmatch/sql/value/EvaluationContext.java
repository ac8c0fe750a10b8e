package dev.relmatch.sql.value;

import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an evaluator may use besides its arguments. */
public interface EvaluationContext {
  /** Returns the current time, which is the same in both queries. */
  Instant getNow();

  /** Returns the session's time zone. */
  ZoneId getTimeZone();

  /**
   * Charges {@code stepCount} steps, and throws once the budget is exhausted. An evaluator calls it
   * <em>before</em> it loops or allocates in proportion to an argument's value, with one step for
   * each character, element or row.
   */
  void consumeSteps(long stepCount);

  /**
   * Returns one of the non-empty {@code options}, where the engine may return any of them. The
   * interpreter reruns the query for each.
   */
  <T extends @Nullable Object> T chooseOne(List<T> options);

  /** Orders two values as the dialect does, with NULL first. */
  int compare(@Nullable Object left, @Nullable Object right);

  /** Returns 0 exactly if DISTINCT merges the values; the sign is arbitrary but a total order. */
  int compareForEquality(@Nullable Object left, @Nullable Object right);

  /** Returns the dialect's cast of {@code value} from {@code source} to {@code target}. */
  @Nullable Object cast(@Nullable Object value, Type source, Type target);

  /** Returns the dialect's quotient of two exact numbers. */
  @Nullable Object divide(Number dividend, Number divisor);

  /** Throws if a text of {@code length} characters is too long. Call it before building one. */
  void checkTextLength(long length);

  /** Applies the dialect's arithmetic operator {@code op} to {@code arguments}. */
  @Nullable Object applyOperator(Op op, Arguments arguments);
}
