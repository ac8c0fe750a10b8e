package dev.relmatch.exec.witness.data;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/**
 * Chooses the one path through a plan's set operations and outer joins that a tuple takes. A UNION
 * branch is chosen only if its constant outputs pass the equality filters above it.
 */
final class BranchSelector {
  private final PlanDifference difference;
  private final SplittableRandom random;
  private final boolean matchesOptionalJoins;
  private final IdentityHashMap<Plan, Map<Integer, Expr>> requiredOutputs = new IdentityHashMap<>();

  BranchSelector(PlanDifference difference, SplittableRandom random) {
    this.difference = difference;
    this.random = random;
    this.matchesOptionalJoins = random.nextInt(3) > 0;
  }

  /** Whether every outer join and scalar subquery is to have a matching row. */
  boolean matchesOptionalJoins() {
    return matchesOptionalJoins;
  }

  /** Passes the constants that {@code select} requires of its sources' outputs on to them. */
  void pushDownConstants(Select select) {
    requiredOutputs
        .getOrDefault(select, Map.of())
        .forEach(
            (column, constant) -> requireConstant(select, select.outputs().get(column), constant));
    for (Expr condition : select.where()) {
      if (condition instanceof Call call && call.op() == Op.EQ) {
        requireConstant(select, call.getOperand(0), call.getOperand(1));
      }
    }
  }

  private void requireConstant(Select select, Expr operand, Expr constant) {
    if (RowConstraint.stripConversions(operand) instanceof ColumnRef column
        && RowConstraint.stripConversions(constant) instanceof Literal literal) {
      for (Source source : select.sources()) {
        if (source.id() == column.source()) {
          requiredOutputs
              .computeIfAbsent(source.plan(), _ -> new HashMap<>())
              .put(column.index(), literal);
        }
      }
    }
  }

  /**
   * Returns the index of an input of {@code union}, whose outputs over slots are {@code outputs}.
   */
  int chooseUnionBranch(Plan.SetOperation union, List<IntFunction<Expr>> outputs) {
    Map<Integer, Expr> required = requiredOutputs.getOrDefault(union, Map.of());
    boolean prefersDifference = random.nextInt(4) > 0;
    int bestIndex = 0;
    double bestPriority = -1;
    for (int index = 0; index < outputs.size(); index++) {
      IntFunction<Expr> branch = outputs.get(index);
      boolean passesFilters =
          required.entrySet().stream()
              .noneMatch(entry ->
                  RowConstraint.stripConversions(branch.apply(entry.getKey()))
                          instanceof Literal literal
                      && !literal.equals(entry.getValue()));
      double priority =
          random.nextDouble()
              + (passesFilters ? 2 : 0)
              + (prefersDifference && difference.isInPlan(union.inputs().get(index)) ? 1 : 0);
      if (priority > bestPriority) {
        bestIndex = index;
        bestPriority = priority;
      }
    }
    return bestIndex;
  }
}
