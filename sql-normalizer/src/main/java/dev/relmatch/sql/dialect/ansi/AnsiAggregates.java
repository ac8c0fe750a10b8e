package dev.relmatch.sql.dialect.ansi;

import static dev.relmatch.sql.function.FunctionDefinition.aggregate;
import static dev.relmatch.sql.plan.Type.ANY;
import static dev.relmatch.sql.plan.Type.NUMBER;

import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.dialect.typed.Conversions;
import dev.relmatch.sql.dialect.typed.StandardAggregates;
import dev.relmatch.sql.function.AggregateEvaluators;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.function.UnboundCall;
import java.util.List;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Calcite's aggregates, which return their argument's type: the mean of integers is an integer. */
final class AnsiAggregates {

  static final List<FunctionDefinition> ALL =
      List.of(
          CoreFunctions.AVG.boundBy(call ->
              call.getArgument(0).getType().isIntegral()
                  ? StandardAggregates.divideSumByCount(call)
                  : StandardAggregates.bindNumericAggregate(call, NUMBER)),
          aggregate("single_value")
              .takes(ANY)
              .boundBy(AnsiAggregates::bindRowValue)
              .calcite(() -> SqlStdOperatorTable.SINGLE_VALUE),
          aggregate("any_value")
              .takes(ANY)
              .boundBy(AnsiAggregates::bindRowValue)
              .calcite(() -> SqlStdOperatorTable.ANY_VALUE)
              .aggregatedBy(AggregateEvaluators::chooseAnyValue),
          StandardAggregates.STDDEV_SAMP.takes(ANY).boundBy(AnsiAggregates::bindDispersion),
          StandardAggregates.STDDEV_POP.takes(ANY).boundBy(AnsiAggregates::bindDispersion),
          StandardAggregates.VAR_SAMP.takes(ANY).boundBy(AnsiAggregates::bindDispersion),
          StandardAggregates.VAR_POP.takes(ANY).boundBy(AnsiAggregates::bindDispersion));

  private AnsiAggregates() {}

  private static BoundValue bindRowValue(UnboundCall call) {
    BoundValue argument = call.typing().bindOutput(call.getArgument(0));
    return argument.withExpr(call.build(argument.getType()).expr());
  }

  private static @Nullable BoundValue bindDispersion(UnboundCall call) {
    BoundValue result = call.bindBySignature();
    BoundValue argument = call.getArgument(0);
    return result != null && argument.getType().isIntegral()
        ? Conversions.createCast(result, Conversions.getCastTarget(argument))
        : result;
  }
}
