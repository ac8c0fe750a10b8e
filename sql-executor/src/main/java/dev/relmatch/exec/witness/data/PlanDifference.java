package dev.relmatch.exec.witness.data;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The expressions in which two plans differ. A node is compared by its operator and its leaf
 * operands, so that one changed token marks one node.
 */
final class PlanDifference {
  private final Set<Expr> differingExprs = Collections.newSetFromMap(new IdentityHashMap<>());

  PlanDifference(Plan gold, Plan pred) {
    List<Expr> goldExprs = listExprs(gold);
    List<Expr> predExprs = listExprs(pred);
    Map<Integer, Integer> countDifferences = new HashMap<>();
    goldExprs.forEach(expr -> countDifferences.merge(hashNode(expr), 1, Integer::sum));
    predExprs.forEach(expr -> countDifferences.merge(hashNode(expr), -1, Integer::sum));
    for (List<Expr> exprs : List.of(goldExprs, predExprs)) {
      for (Expr expr : exprs) {
        if (countDifferences.getOrDefault(hashNode(expr), 0) != 0) {
          differingExprs.add(expr);
        }
      }
    }
  }

  private static List<Expr> listExprs(Plan plan) {
    List<Expr> exprs = new ArrayList<>();
    Plans.visit(plan, _ -> {}, exprs::add);
    exprs.removeIf(expr -> expr instanceof ColumnRef || expr instanceof Literal);
    return exprs;
  }

  private static int hashNode(Expr expr) {
    int hash =
        switch (expr) {
          case Call call -> Objects.hash(call.op().name(), call.name());
          case Aggregate call -> Objects.hash(call.name(), call.distinct());
          case Window call -> Objects.hash(call.name(), call.frame());
          case ColumnRef column -> column.index();
          case Literal literal -> literal.hashCode();
          case Expr.Subquery _, Expr.Lambda _, Expr.LambdaParameter _ -> 0;
        };
    for (Expr child : Exprs.getChildren(expr)) {
      Expr operand = RowConstraint.stripConversions(child);
      hash =
          31 * hash
              + (operand instanceof ColumnRef || operand instanceof Literal
                  ? hashNode(operand)
                  : 0);
    }
    return hash;
  }

  /** Whether {@code expr} or one of its descendants differs. */
  boolean isInExpr(Expr expr) {
    return Exprs.contains(expr, differingExprs::contains);
  }

  boolean isInPlan(Plan plan) {
    boolean[] found = {false};
    Plans.visit(plan, _ -> {}, expr -> found[0] |= differingExprs.contains(expr));
    return found[0];
  }
}
