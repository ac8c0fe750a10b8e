package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.RealArithmetic;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.schema.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes an average as a sum over a count.
 *
 * <pre>
 * SELECT AVG(height)
 * SELECT CAST(SUM(height) AS REAL) / COUNT(height)
 * </pre>
 *
 * <p>Both skip NULLs, and without values both are NULL. The division truncates exactly where the
 * dialect's AVG does.
 */
public final class ExpandAverage implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Aggregate call)
        || !call.function().equals(CoreFunctions.AVG)
        || !FunctionProperties.isSimple(call)
        || PlanTrees.hasSubquery(call)) {
      return null;
    }
    Type operandType = call.operands().getFirst().type();
    Type sumType =
        operandType.isIntegral() ? Type.INTEGER : operandType.isReal() ? operandType : Type.NUMBER;
    Expr sum = withFunction(call, CoreFunctions.SUM, sumType);
    if (context.getSemantics().isDynamicallyTyped()) {
      sum = RealArithmetic.castToReal(sum);
    } else if (!call.type().isIntegral() && !averagesDoubleColumn(call, context)) {
      return null;
    }
    return new Call(
        Op.DIVIDE,
        "",
        List.of(sum, withFunction(call, CoreFunctions.COUNT, Type.INTEGER)),
        call.type());
  }

  /** The sum of single-precision values is itself single precision, unlike their average. */
  private static boolean averagesDoubleColumn(Aggregate call, ExprRuleContext context) {
    Column column = context.facts().getGroupRowFacts().findBaseColumn(call.operands().getFirst());
    return context.getSemantics().averagesDoublesBySum()
        && column != null
        && column.type().equals(Type.REAL);
  }

  private static Expr withFunction(Aggregate call, FunctionDefinition function, Type type) {
    return new Aggregate(
        function, call.operands(), call.distinct(), call.filter(), List.of(), type);
  }
}
