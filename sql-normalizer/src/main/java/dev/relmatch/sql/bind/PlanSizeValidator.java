package dev.relmatch.sql.bind;

import com.google.common.collect.Sets;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rejects a plan that exceeds the size limits, or would after merging its derived tables: a chain
 * of {@code SELECT x + x AS x} doubles in size per level when flattened. The same traversal detects
 * {@link VolatileCalls} that the binder has duplicated.
 */
final class PlanSizeValidator {
  private static final int MAX_TABLE_SCANS = 500;

  /** Maps a source id to the expanded node count of each computed column. */
  private final Map<Integer, int[]> columnSizes = new HashMap<>();

  private final Set<Expr> volatileCalls = Sets.newIdentityHashSet();
  private final Set<Plan.Shared> reusedCtes;
  private final Set<Plan.Shared> countedCtes = new HashSet<>();
  private int nodeCount;
  private int tableScanCount;

  private PlanSizeValidator(Set<Plan.Shared> reusedCtes) {
    this.reusedCtes = reusedCtes;
  }

  static void validatePlan(Plan plan, Set<Plan.Shared> reusedCtes) {
    new PlanSizeValidator(reusedCtes).countNodes(plan);
  }

  /**
   * Adds the nodes of {@code plan} to {@code nodeCount} and returns the size of each computed
   * column.
   */
  private int[] countNodes(Plan plan) {
    addNodeCount(1);
    if (plan instanceof Plan.Scan && ++tableScanCount > MAX_TABLE_SCANS) {
      throw PlanningException.ofTooLarge(
          "the plan reads tables more than " + MAX_TABLE_SCANS + " times, views and CTEs expanded");
    }
    if (plan instanceof Plan.Shared shared) {
      if (!reusedCtes.contains(shared)) {
        return countNodes(shared.definition());
      }
      if (countedCtes.add(shared)) {
        countNodes(shared.definition());
      }
      return new int[0];
    }
    if (!(plan instanceof Select select)) {
      Plans.getExprs(plan).forEach(this::countNodes);
      int[] maxSizes = new int[0];
      for (Plan input : Plans.getInputs(plan)) {
        int[] sizes = countNodes(input);
        for (int column = 0; column < Math.min(maxSizes.length, sizes.length); column++) {
          sizes[column] = Math.max(sizes[column], maxSizes[column]);
        }
        maxSizes = sizes.length == 0 ? maxSizes : sizes;
      }
      return maxSizes;
    }
    for (Source source : select.sources()) {
      columnSizes.put(source.id(), countNodes(source.plan()));
    }
    Plans.getExprs(select.withOutputs(List.of())).forEach(this::countNodes);
    int[] sizes = new int[select.outputs().size()];
    for (int column = 0; column < sizes.length; column++) {
      int initialNodeCount = nodeCount;
      countNodes(select.outputs().get(column));
      sizes[column] = nodeCount - initialNodeCount;
    }
    return sizes;
  }

  private void countNodes(Expr expr) {
    if (expr instanceof Expr.ColumnRef ref) {
      int[] sizes = columnSizes.get(ref.source());
      addNodeCount(sizes == null || sizes.length == 0 ? 1 : sizes[ref.index()]);
      return;
    }
    addNodeCount(1);
    if (VolatileCalls.isVolatileCall(expr) && !volatileCalls.add(expr)) {
      throw VolatileCalls.createDuplicateReadError(expr);
    }
    for (Expr child : Exprs.getChildren(expr)) {
      countNodes(child);
    }
    if (expr instanceof Expr.Subquery subquery) {
      countNodes(subquery.plan());
    }
  }

  private void addNodeCount(int increment) {
    nodeCount += increment;
    if (nodeCount > BindingContext.MAX_NODES) {
      throw BindingContext.createNodeLimitError();
    }
  }
}
