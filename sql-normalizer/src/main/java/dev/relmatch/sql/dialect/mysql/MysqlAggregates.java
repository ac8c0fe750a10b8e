package dev.relmatch.sql.dialect.mysql;

import static dev.relmatch.sql.function.FunctionDefinition.aggregate;
import static dev.relmatch.sql.function.FunctionTrait.SKIPS_NULLS;
import static dev.relmatch.sql.plan.Type.ANY;
import static dev.relmatch.sql.plan.Type.INTEGER;
import static dev.relmatch.sql.plan.Type.NUMBER;
import static dev.relmatch.sql.plan.Type.TEXT;

import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.dialect.typed.StandardAggregates;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.function.UnboundCall;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** The aggregates that MySQL and MariaDB share. */
final class MysqlAggregates {

  static final List<FunctionDefinition> ALL =
      List.of(
          StandardAggregates.COUNT.boundBy(MysqlAggregates::bindCount),
          CoreFunctions.AVG.boundBy(MysqlAggregates::bindAverage),
          CoreFunctions.MIN.boundBy(MysqlAggregates::bindMinMax),
          CoreFunctions.MAX.boundBy(MysqlAggregates::bindMinMax),
          StandardAggregates.STDDEV_POP.alias("std", "stddev"),
          StandardAggregates.VAR_POP.alias("variance"),
          aggregate("group_concat")
              .takes(ANY)
              .variadic(ANY)
              .with(SKIPS_NULLS)
              .onEmptyInput(FunctionDefinition.EmptyResult.NULL)
              .boundBy(MysqlAggregates::bindGroupConcat)
              .aggregatedBy(MysqlEvaluators::concatenateGroup),
          aggregate("bit_and").returns(INTEGER).calcite(() -> SqlStdOperatorTable.BIT_AND),
          aggregate("bit_or").returns(INTEGER).calcite(() -> SqlStdOperatorTable.BIT_OR),
          aggregate("bit_xor").returns(INTEGER).calcite(() -> SqlStdOperatorTable.BIT_XOR),
          aggregate("json_arrayagg"),
          aggregate("json_objectagg"));

  private MysqlAggregates() {}

  private static @Nullable BoundValue bindCount(UnboundCall call) {
    if (call.getArity() > 1 && !call.isDistinct()) {
      throw PlanningException.ofInvalid("count() takes several arguments only with DISTINCT");
    }
    return call.bindBySignature();
  }

  /** The mean of exact numbers is rounded as their quotient is. */
  private static BoundValue bindAverage(UnboundCall call) {
    Type type = StandardAggregates.getNumericArgument(call).getType();
    return type.isReal() || type.isAny()
        ? StandardAggregates.bindNumericAggregate(call, NUMBER)
        : StandardAggregates.divideSumByCount(call).withDetail(MysqlTyping.QuotientDetail.MEAN);
  }

  /** MIN and MAX compare an enum as text, not by its ordinal. */
  private static BoundValue bindMinMax(UnboundCall call) {
    return StandardAggregates.bindMinMax(call.withArguments(call.getArgument(0).withDetail(null)))
        .withDetail(null);
  }

  /** In the plan, the separator is always the last operand. */
  private static BoundValue bindGroupConcat(UnboundCall call) {
    List<BoundValue> values = new ArrayList<>(call.arguments());
    Expr separator = Literal.of(",");
    if (values.getLast().expr() instanceof Call wrapper
        && wrapper.function().equals(CoreFunctions.SEPARATOR)) {
      separator = wrapper.getOperand(0);
      values.removeLast();
    }
    List<Expr> operands = new ArrayList<>();
    values.forEach(
        value -> operands.add(call.isDistinct() ? call.typing().buildKey(value) : value.expr()));
    operands.add(separator);
    return call.build(operands, TEXT).withCollation(call.typing().deriveCollation(values));
  }
}
