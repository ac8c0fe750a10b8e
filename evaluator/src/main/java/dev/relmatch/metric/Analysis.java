package dev.relmatch.metric;

import dev.relmatch.graph.ReferenceGraph;
import dev.relmatch.graph.relnode.LoweredQuery;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.canonical.Canonical;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.syntax.Token;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlNode;

/** One query at each stage of planning. Stages run on first use, once for each distinct query. */
public interface Analysis {
  String sql();

  List<Token> tokens();

  Optional<SqlNode> syntax();

  /** The bound plan, before normalization. */
  Optional<Query> plan();

  Optional<Canonical> canonical();

  /**
   * The canonical plan as Calcite's logical operators. Each call lowers it into a new cluster,
   * because a cluster is not thread-safe.
   */
  default Optional<RelNode> relNode() {
    return canonical().map(plan -> LoweredQuery.of(plan.query()).getRoot());
  }

  /** The reference graph of {@link #relNode}. */
  Optional<ReferenceGraph> graph();

  /** The planning error, present if there is no canonical plan. */
  Optional<PlanningException> problem();

  /** The validation error, present if the dialect's engine would reject the query. */
  Optional<String> refusal();
}
