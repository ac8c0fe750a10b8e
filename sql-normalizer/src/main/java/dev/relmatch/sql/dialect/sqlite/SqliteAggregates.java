package dev.relmatch.sql.dialect.sqlite;

import static dev.relmatch.sql.function.FunctionDefinition.aggregate;
import static dev.relmatch.sql.function.FunctionDefinition.scalar;
import static dev.relmatch.sql.function.FunctionTrait.CHECKED_ARITY;
import static dev.relmatch.sql.function.FunctionTrait.SKIPS_NULLS;
import static dev.relmatch.sql.plan.Type.ANY;
import static dev.relmatch.sql.plan.Type.REAL;
import static dev.relmatch.sql.plan.Type.TEXT;

import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.function.AggregateEvaluators;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.function.UnboundCall;
import dev.relmatch.sql.plan.Expr;
import java.util.List;

/** SQLite's aggregates and window functions, and the scalar forms of MIN and MAX. */
final class SqliteAggregates {

  private static final FunctionDefinition GROUP_CONCAT =
      aggregate("group_concat")
          .takes(ANY)
          .optional(ANY)
          .with(CHECKED_ARITY, SKIPS_NULLS)
          .onEmptyInput(FunctionDefinition.EmptyResult.NULL)
          .boundBy(SqliteAggregates::bindGroupConcat)
          .aggregatedBy(AggregateEvaluators::joinText);

  static final List<FunctionDefinition> ALL =
      List.of(
          CoreFunctions.COUNT.takes().optional(ANY).with(CHECKED_ARITY),
          CoreFunctions.SUM.returns(types -> SqliteTyping.toNumericType(types.getFirst())),
          CoreFunctions.AVG.returns(REAL),
          CoreFunctions.TOTAL,
          CoreFunctions.AVG.renamed("median").returns(REAL),
          CoreFunctions.MIN.boundBy(SqliteAggregates::bindMinMax),
          CoreFunctions.MAX.boundBy(SqliteAggregates::bindMinMax),
          scalar("min").takes(ANY, ANY).variadic(ANY).boundBy(SqliteAggregates::bindMinMax),
          scalar("max").takes(ANY, ANY).variadic(ANY).boundBy(SqliteAggregates::bindMinMax),
          GROUP_CONCAT,
          aggregate("string_agg")
              .takes(ANY, ANY)
              .with(CHECKED_ARITY)
              .boundBy(call -> bindGroupConcat(call.withFunction(GROUP_CONCAT))),
          aggregate("json_group_array").returns(TEXT),
          aggregate("json_group_object").returns(TEXT),
          aggregate("percentile").returns(REAL),
          aggregate("percentile_cont").returns(REAL),
          aggregate("percentile_disc").returns(REAL),
          CoreFunctions.ROW_NUMBER,
          CoreFunctions.RANK,
          CoreFunctions.DENSE_RANK,
          CoreFunctions.NTILE,
          CoreFunctions.PERCENT_RANK,
          CoreFunctions.CUME_DIST,
          CoreFunctions.LAG.with(CHECKED_ARITY).boundBy(SqliteAggregates::bindNavigation),
          CoreFunctions.LEAD.with(CHECKED_ARITY).boundBy(SqliteAggregates::bindNavigation),
          CoreFunctions.FIRST_VALUE.with(CHECKED_ARITY).boundBy(SqliteAggregates::bindNavigation),
          CoreFunctions.LAST_VALUE.with(CHECKED_ARITY).boundBy(SqliteAggregates::bindNavigation),
          CoreFunctions.NTH_VALUE.with(CHECKED_ARITY).boundBy(SqliteAggregates::bindNavigation));

  private SqliteAggregates() {}

  /** The result is the collation key of one of the arguments. */
  private static BoundValue bindMinMax(UnboundCall call) {
    BoundValue result = call.typing().unifyBranches(call.arguments()).result();
    return result
        .withExpr(call.build(SqliteTyping.buildKeys(call.arguments()), result.getType()).expr())
        .withCollation(
            result.collation().withApplied(SqliteTyping.findCollation(call.arguments()).name()));
  }

  private static BoundValue bindGroupConcat(UnboundCall call) {
    List<Expr> operands = SqliteTyping.buildOperands(call);
    boolean hasDefaultSeparator =
        operands.size() == 2 && ",".equals(call.getArgument(1).getStringLiteral());
    return SqliteTyping.propagateCollation(
        call.build(hasDefaultSeparator ? operands.subList(0, 1) : operands, TEXT),
        call.arguments());
  }

  private static BoundValue bindNavigation(UnboundCall call) {
    BoundValue defaultValue = call.getArity() == 3 ? call.getArgument(2) : BoundValue.NULL;
    BoundValue result =
        call.typing().unifyBranches(List.of(call.getArgument(0), defaultValue)).result();
    return result.withExpr(call.build(SqliteTyping.buildOperands(call), result.getType()).expr());
  }
}
