package dev.relmatch.graph.gmn;

/** A component of the network that can be disabled for an ablation study. */
public enum NetworkComponent {
  /** Each node's depth, and the probability that a random walk from it reaches the other graph. */
  POSITIONS,
  /** The kind, direction and operand position of edges. */
  EDGES,
  /** Attention from each node to the nodes of the other graph. */
  ATTENTION
}
