package dev.relmatch.sql.canonical.rule.window;

import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Helpers shared by the window function rules. */
final class WindowFunctions {
  private WindowFunctions() {}

  static Aggregate toAggregate(Window call) {
    return new Aggregate(
        call.function(), call.operands(), call.distinct(), call.filter(), List.of(), call.type());
  }

  /** Whether the expression is COUNT, SUM, AVG, MIN or MAX over a whole partition. */
  static boolean isPartitionAggregate(Expr expr) {
    return expr instanceof Window call
        && call.order().isEmpty()
        && call.frame().equals(Frame.DEFAULT)
        && FunctionProperties.isSimple(toAggregate(call));
  }

  static @Nullable Window findPartitionAggregate(List<Expr> exprs) {
    for (Expr expr : exprs) {
      Window match =
          isPartitionAggregate(expr)
              ? (Window) expr
              : findPartitionAggregate(Exprs.getChildren(expr));
      if (match != null) {
        return match;
      }
    }
    return null;
  }
}
