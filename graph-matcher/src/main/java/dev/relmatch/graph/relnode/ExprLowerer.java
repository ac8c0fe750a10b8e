package dev.relmatch.graph.relnode;

import com.google.common.collect.ImmutableList;
import dev.relmatch.sql.TimeLimit;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLambdaRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Lowers expressions over the row of one {@link RowScope}. Each call keeps the plan's type.
 *
 * @param lambdas the parameters of each enclosing lambda, the innermost last
 */
record ExprLowerer(PlanLowerer lowerer, RowScope scope, List<RexLambdaRef[]> lambdas) {
  ExprLowerer(PlanLowerer lowerer, RowScope scope) {
    this(lowerer, scope, List.of());
  }

  List<RexNode> lowerExprs(List<Expr> exprs) {
    return exprs.stream().map(this::lowerExpr).toList();
  }

  RexNode lowerExpr(Expr expr) {
    TimeLimit.checkCurrent();
    RexNode inputRef = scope.findInputRef(expr);
    return lowerer.recordElement(inputRef != null ? inputRef : createRex(expr), expr);
  }

  /** Lowers {@code expr} to a BOOLEAN, which NULL or an unknown function is not without a cast. */
  RexNode lowerCondition(Expr expr) {
    RexNode condition = lowerExpr(expr);
    return SqlTypeUtil.isBoolean(condition.getType())
        ? condition
        : lowerer.rexBuilder.makeAbstractCast(
            lowerer.typeFactory.convertType(Type.BOOLEAN), condition, false);
  }

  RexNode lowerConjunction(List<Expr> conjuncts) {
    return lowerCondition(Exprs.createAnd(conjuncts));
  }

  private RexNode createRex(Expr expr) {
    return switch (expr) {
      case Expr.ColumnRef ref -> scope.createCorrelatedRef(ref, lowerer);
      case Literal literal ->
          LiteralLowerer.lowerLiteral(
              literal, lowerer.typeFactory.convertType(literal.type()), lowerer.rexBuilder);
      case Call call -> lowerCall(call);
      case Expr.Aggregate call ->
          throw new IllegalStateException(
              "aggregate " + call.name() + " is outside a grouped block");
      case Expr.Window call -> new WindowLowerer(lowerer, this).lowerWindow(call);
      case Expr.Lambda lambda -> lowerLambda(lambda);
      case Expr.LambdaParameter(int depth, int index, Type type) -> {
        int level = lambdas.size() - 1 - depth;
        lambdas.get(level)[index] = createParameter(level, index, type);
        yield lambdas.get(level)[index];
      }
      case Expr.Scalar(var plan) -> RexSubQuery.scalar(lowerer.lowerPlan(plan, scope));
      case Expr.Exists(var plan) -> RexSubQuery.exists(lowerer.lowerPlan(plan, scope));
      case Expr.Some some ->
          RexSubQuery.some(
              lowerer.lowerPlan(some.plan(), scope),
              ImmutableList.copyOf(lowerExprs(some.operands())),
              getQuantifier(some.comparison()));
    };
  }

  /** A parameter has the type of its uses, or ANY if it has none. */
  private RexNode lowerLambda(Expr.Lambda lambda) {
    RexLambdaRef[] parameters = new RexLambdaRef[lambda.parameterCount()];
    Arrays.setAll(parameters, index -> createParameter(lambdas.size(), index, Type.ANY));
    List<RexLambdaRef[]> nested = new ArrayList<>(lambdas);
    nested.add(parameters);
    RexNode body = new ExprLowerer(lowerer, scope, nested).lowerExpr(lambda.body());
    return lowerer.rexBuilder.makeLambdaCall(body, List.of(parameters));
  }

  private RexLambdaRef createParameter(int level, int index, Type type) {
    return new RexLambdaRef(
        index, "p" + level + "_" + index, lowerer.typeFactory.convertType(type));
  }

  private static SqlQuantifyOperator getQuantifier(Op comparison) {
    return switch (comparison) {
      case EQ -> SqlStdOperatorTable.SOME_EQ;
      case NE -> SqlStdOperatorTable.SOME_NE;
      case LT -> SqlStdOperatorTable.SOME_LT;
      case LE -> SqlStdOperatorTable.SOME_LE;
      case GT -> SqlStdOperatorTable.SOME_GT;
      case GE -> SqlStdOperatorTable.SOME_GE;
      default -> throw new IllegalStateException(comparison + " is not a comparison operator");
    };
  }

  /** Whether operand {@code index} of {@code call} is a truth value. */
  static boolean isCondition(Call call, int index) {
    return switch (call.op()) {
      case AND, OR, NOT -> true;
      case CASE -> index % 2 == 0 && index < call.operands().size() - 1;
      default -> false;
    };
  }

  private RexNode lowerCall(Call call) {
    boolean connective = call.op() == Op.AND || call.op() == Op.OR;
    // Calcite requires nested ANDs and ORs to be flat.
    List<Expr> exprs = connective ? Exprs.flattenOperands(call.op(), call) : call.operands();
    List<RexNode> operands = new ArrayList<>(exprs.size());
    for (Expr operand : exprs) {
      operands.add(
          isCondition(call, operands.size()) ? lowerCondition(operand) : lowerExpr(operand));
    }
    RelDataType type = lowerer.typeFactory.convertType(call.type());
    SqlOperator operator =
        new OperatorResolver(lowerer.typeFactory).resolveCall(call, RexUtil.types(operands), type);
    return lowerer.rexBuilder.makeCall(type, operator, operands);
  }
}
