package dev.relmatch.exec.interpreter;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.CallSite;
import dev.relmatch.sql.value.EvaluationContext;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The context of one query's evaluators.
 *
 * @param choices null if every choice takes its first option
 */
record InterpreterContext(
    OperatorEvaluator operators, TypeRefiner types, @Nullable ChoiceEnumerator choices)
    implements EvaluationContext {
  CallSite createCallSite(List<Expr> operands, Type resultType) {
    return new CallSite(types.getTypes(operands), resultType, this);
  }

  @Override
  public Instant getNow() {
    return operators.now;
  }

  @Override
  public ZoneId getTimeZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public void consumeSteps(long stepCount) {
    operators.stepBudget.consumeSteps(Math.clamp(stepCount, 0, Integer.MAX_VALUE));
  }

  @Override
  public <T extends @Nullable Object> T chooseOne(List<T> options) {
    return choices == null
        ? options.getFirst()
        : choices.chooseOne(options, option -> new @Nullable Object[] {option});
  }

  @Override
  public int compare(@Nullable Object left, @Nullable Object right) {
    return operators.comparator.values().compare(left, right);
  }

  @Override
  public int compareForEquality(@Nullable Object left, @Nullable Object right) {
    return operators.comparator.values().compareForEquality(left, right);
  }

  @Override
  public @Nullable Object cast(@Nullable Object value, Type source, Type target) {
    return value == null
        ? null
        : applyOperator(
            Op.CAST,
            new Arguments(new Object[] {value}, new CallSite(List.of(source), target, this)));
  }

  @Override
  public @Nullable Object divide(Number dividend, Number divisor) {
    return applyOperator(
        Op.DIVIDE,
        new Arguments(
            new Object[] {dividend, divisor},
            new CallSite(List.of(Type.NUMBER, Type.NUMBER), Type.NUMBER, this)));
  }

  @Override
  public @Nullable Object applyOperator(Op op, Arguments arguments) {
    return operators.applyOperator(op, arguments);
  }

  @Override
  public void checkTextLength(long length) {
    operators.checkTextLength(length);
  }
}
