package dev.relmatch.exec.interpreter;

import dev.relmatch.exec.Outcome;
import dev.relmatch.exec.Rows;
import dev.relmatch.exec.interpreter.CandidateAbortedException.Reason;
import dev.relmatch.exec.sandbox.Sandbox;
import dev.relmatch.exec.sandbox.ScalarFunction;
import dev.relmatch.sql.plan.Expr.Call;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The dialect's scalar functions, for one search. Delegates to the engine instead of reimplementing
 * them, and memoizes each result.
 */
final class ScalarFunctionCache {
  private static final int STEPS_PER_CALL = 100;

  private record CacheEntry(
      ScalarFunction function, Map<List<@Nullable Object>, Outcome> outcomes) {}

  private final Sandbox sandbox;
  private final OperatorEvaluator operators;
  private final IdentityHashMap<Call, CacheEntry> byIdentity = new IdentityHashMap<>();
  private final Map<Call, CacheEntry> byValue = new HashMap<>();

  ScalarFunctionCache(Sandbox sandbox, OperatorEvaluator operators) {
    this.sandbox = sandbox;
    this.operators = operators;
  }

  /** Applies the operator of {@code call} to {@code operands}. */
  @Nullable Object apply(Call call, @Nullable Object[] operands) {
    for (int index = 0; index < operands.length; index++) {
      Object operand = operands[index];
      operands[index] = operand == null ? null : StoredValues.encode(operand);
      if (operand instanceof String text) {
        operators.stepBudget.consumeSteps(text.length() / OperatorEvaluator.CHARACTERS_PER_STEP);
      }
    }
    CacheEntry entry = byIdentity.get(call);
    if (entry == null) {
      entry =
          byValue.computeIfAbsent(
              call, _ -> new CacheEntry(sandbox.compileFunction(call), new HashMap<>()));
      byIdentity.put(call, entry);
    }
    List<@Nullable Object> key = Arrays.asList(operands);
    Outcome outcome = entry.outcomes().get(key);
    operators.stepBudget.consumeSteps(outcome == null ? STEPS_PER_CALL : 3);
    if (outcome == null) {
      outcome = entry.function().apply(key);
      entry.outcomes().put(key, outcome);
    }
    if (outcome instanceof Outcome.Failure failure) {
      throw new CandidateAbortedException(
          switch (failure.cause()) {
            case REFUSED, NOT_MODELLED -> Reason.UNSUPPORTED;
            case TIME_LIMIT, SIZE_LIMIT -> Reason.RESOURCE_LIMIT;
            case ERROR, UNAVAILABLE -> Reason.ERROR;
          });
    }
    Object value = ((Rows) outcome).rows().getFirst().getFirst();
    if (value instanceof String text) {
      operators.checkTextLength(text.length());
    }
    return value instanceof BigDecimal decimal
        ? decimal.doubleValue()
        : StoredValues.decodeBlob(value);
  }
}
