package dev.relmatch.graph.gmn;

import dev.relmatch.graph.Edge;
import dev.relmatch.graph.Edge.Role;
import dev.relmatch.graph.Node;
import dev.relmatch.graph.ReferenceGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A reference graph as arrays indexed by node id. {@code a > b} is stored as {@code b < a}, because
 * the graph's choice between the two depends on the operands' names.
 */
final class ArrayTree {
  private static final Map<String, String> MIRRORED_LABELS = Map.of("gt", "lt", "ge", "le");

  final List<Node> nodes;
  final int size;
  final String[] labels;

  /** The parent id by node id; -1 for the root. */
  final int[] parents;

  final Role[] roles;
  final int[] positions;

  /** The role of the nearest ancestor, or the node itself, that is a direct child of a block. */
  final Role[] clauses;

  final List<List<Node>> children = new ArrayList<>();
  final List<List<Node>> sources = new ArrayList<>();

  ArrayTree(ReferenceGraph graph) {
    nodes = graph.getNodes();
    size = nodes.size();
    labels = new String[size];
    parents = new int[size];
    roles = new Role[size];
    positions = new int[size];
    clauses = new Role[size];
    for (Node node : nodes) {
      labels[node.getId()] = MIRRORED_LABELS.getOrDefault(node.getLabel(), node.getLabel());
      children.add(new ArrayList<>());
      sources.add(new ArrayList<>());
    }
    parents[0] = -1;
    positions[0] = Edge.UNORDERED;
    roles[0] = Role.INPUT;
    clauses[0] = Role.INPUT;
    nodes.forEach(node -> graph.toGraph().outgoingEdgesOf(node).forEach(this::addEdge));
  }

  private void addEdge(Edge edge) {
    int from = edge.from().getId();
    int to = edge.to().getId();
    if (edge.role() == Role.DATA_FLOW) {
      sources.get(from).add(edge.to());
      return;
    }
    boolean mirrored = !labels[from].equals(edge.from().getLabel());
    children.get(from).add(edge.to());
    parents[to] = from;
    roles[to] = edge.role();
    positions[to] = mirrored ? 1 - edge.position() : edge.position();
    clauses[to] = edge.role() == Role.OPERAND ? clauses[from] : edge.role();
  }

  /** Whether the node is a use of one table's column, directly or through subqueries. */
  boolean isTableColumn(Node node) {
    List<Node> providers = sources.get(node.getId());
    return providers.size() == 1
        && (labels[providers.getFirst().getId()].equals("scan")
            || isTableColumn(providers.getFirst()));
  }

  /** Whether node {@code id} is an equality of two table columns. */
  boolean isJoinCondition(int id) {
    return labels[id].equals("eq")
        && isTableColumn(children.get(id).get(0))
        && isTableColumn(children.get(id).get(1));
  }
}
