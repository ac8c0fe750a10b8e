package dev.relmatch.graph.relnode;

import dev.relmatch.sql.plan.Query;
import java.util.IdentityHashMap;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** A query as Calcite's logical operators, with the plan element that each was lowered from. */
public final class LoweredQuery {
  /** Creating a cluster costs as much as lowering a small query. */
  private static final ThreadLocal<RelOptCluster> THREAD_CLUSTER =
      ThreadLocal.withInitial(PlanLowerer::createCluster);

  private final RelNode root;
  private final IdentityHashMap<Object, Object> planElements;

  LoweredQuery(RelNode root, IdentityHashMap<Object, Object> planElements) {
    this.root = root;
    this.planElements = planElements;
  }

  /** Lowers {@code query} into a new cluster, without simplification. */
  public static LoweredQuery of(Query query) {
    return PlanLowerer.lowerQuery(query, PlanLowerer.createCluster());
  }

  /** Lowers {@code query} into the calling thread's cluster; the result must only be read. */
  public static LoweredQuery ofReadOnly(Query query) {
    return PlanLowerer.lowerQuery(query, THREAD_CLUSTER.get());
  }

  public RelNode getRoot() {
    return root;
  }

  /**
   * Returns the {@code Plan} or {@code Source} of a RelNode, or the {@code Expr} of a RexNode; null
   * for a node that only the lowering introduced.
   */
  public @Nullable Object getPlanElement(Object node) {
    return planElements.get(node);
  }
}
