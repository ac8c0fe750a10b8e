package dev.relmatch.graph.approximate;

import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.plan.Select;
import java.util.ArrayList;
import java.util.List;

/** Normalizes a query without preserving its semantics for duplicates, ties and NULLs. */
public final class ApproximateNormalizer {
  private ApproximateNormalizer() {}

  public static Query normalize(Query query) {
    return query.withRoot(
        (Select)
            Plans.rewrite(
                query.root(),
                ApproximateNormalizer::rewritePlan,
                ApproximateNormalizer::rewriteExpr));
  }

  private static Plan rewritePlan(Plan plan) {
    if (plan instanceof SetOperation operation) {
      return SetOperationRewrites.rewriteAsBlock(operation);
    }
    if (!(plan instanceof Select block)) {
      return plan;
    }
    List<Expr> where = new ArrayList<>(block.where());
    where.removeIf(ApproximateNormalizer::isNotNullTest);
    Select simplified = block.withWhere(where).withDistinct(false);
    return BlockRewrites.unifyJoinColumns(
        SubqueryRewrites.rewriteAsJoins(MinMaxRewrites.rewriteAsTopRow(simplified)));
  }

  private static Expr rewriteExpr(Expr expr) {
    if (expr instanceof Aggregate call
        && call.function().equals(CoreFunctions.COUNT)
        && !call.distinct()
        && call.operands().size() == 1
        && call.operands().getFirst() instanceof ColumnRef) {
      return new Aggregate(
          CoreFunctions.COUNT, List.of(), false, call.filter(), call.order(), call.type());
    }
    // For integers, x > 1 is x >= 2.
    if (expr instanceof Call call && (call.op() == Op.LT || call.op() == Op.GT)) {
      for (int operandIndex = 0; operandIndex < 2; operandIndex++) {
        if (call.getOperand(operandIndex) instanceof Literal literal
            && literal.value() instanceof Long bound
            && call.getOperand(1 - operandIndex).type().isIntegral()) {
          boolean isLowerBound = (operandIndex == 1) == (call.op() == Op.GT);
          return Exprs.createPredicate(
              isLowerBound ? Op.GE : Op.LE,
              call.getOperand(1 - operandIndex),
              Literal.of(isLowerBound ? bound + 1 : bound - 1));
        }
      }
    }
    return expr;
  }

  private static boolean isNotNullTest(Expr condition) {
    return Exprs.isCallOf(condition, Op.NOT)
        && Exprs.isCallOf(Exprs.getChildren(condition).getFirst(), Op.IS_NULL);
  }
}
