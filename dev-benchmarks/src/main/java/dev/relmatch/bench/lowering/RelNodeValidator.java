package dev.relmatch.bench.lowering;

import com.google.common.collect.Sets;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.util.Litmus;

/** Runs Calcite's validity check on every operator, including those in subqueries. */
public final class RelNodeValidator {
  private final Set<RelNode> visited = Sets.newIdentityHashSet();

  private RelNodeValidator() {}

  /** Throws {@link AssertionError} with Calcite's message if {@code root} is invalid. */
  public static void validateTree(RelNode root) {
    new RelNodeValidator().validateNode(root, Set.of());
  }

  private void validateNode(RelNode rel, Set<CorrelationId> outerVariables) {
    if (!visited.add(rel)) {
      return;
    }
    Set<CorrelationId> variables =
        Sets.union(outerVariables, rel.getVariablesSet()).immutableCopy();
    rel.getRowType();
    rel.isValid(Litmus.THROW, () -> variables);
    rel.getInputs().forEach(input -> validateNode(input, variables));
    rel.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            validateNode(subquery.rel, variables);
            return super.visitSubQuery(subquery);
          }
        });
  }
}
