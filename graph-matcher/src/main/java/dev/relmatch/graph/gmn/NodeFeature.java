package dev.relmatch.graph.gmn;

import dev.relmatch.graph.Edge.Role;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The groups of a node's input bits, in their order. Any change here, or in what {@link
 * NodeFeatureEncoder} sets, needs a new {@link EncodedPair#FORMAT} and new weights.
 */
enum NodeFeature {
  ROLE(Vocabulary.ROLES.size(), NetworkComponent.EDGES),
  /** First, second, third, later, and whether odd. */
  POSITION(5, NetworkComponent.EDGES),
  CLAUSE(Vocabulary.ROLES.size(), NetworkComponent.EDGES),
  DEPTH(5, NetworkComponent.POSITIONS),
  CROSSING(8, NetworkComponent.POSITIONS),
  /** The last bit represents any other function. */
  LABEL(Vocabulary.LABELS.size() + 1),
  /** Integral, otherwise numeric, and text. */
  TYPE(3),
  /** Whether an operator has a detail, such as a frame, a cast's type or a NULL order. */
  QUALIFIED(1),
  /** Primary key, unique, not null, foreign key, and computed by a subquery. */
  COLUMN(5),
  /** NULL, zero, one, and differs by 1 from a number in the other graph. */
  LITERAL(4),
  /** Is a join condition or its operand, and whether the join follows a foreign key. */
  JOIN(2),
  /** Also occurs in the same graph as a group key, as an output, and as a sort key. */
  OTHER_ROLES(3),
  GOLD_ORDERED(1),
  /** For each relation: the other graph has no such node, has fewer, and has more. */
  RELATED(3 * NodeRelation.values().length);

  static final class Vocabulary {
    static final List<Role> ROLES =
        List.of(
            Role.INPUT,
            Role.ON,
            Role.WHERE,
            Role.GROUP,
            Role.HAVING,
            Role.OUTPUT,
            Role.ORDER,
            Role.LIMIT,
            Role.OFFSET,
            Role.OPERAND);

    static final List<String> LABELS =
        List.of(
            ("column literal scan select aggregate left union intersect except distinct asc desc"
                    + " and or not eq ne lt le is is_null like case coalesce add subtract multiply"
                    + " divide cast coerce exists some scalar count sum avg min max round")
                .split(" ", -1));

    private Vocabulary() {}
  }

  static final int COUNT = RELATED.getOffset() + RELATED.width;

  /** The first bits, which describe the edge from the node's parent. */
  static final int EDGE_COUNT = ROLE.width + POSITION.width;

  final int width;
  final @Nullable NetworkComponent component;

  NodeFeature(int width) {
    this(width, null);
  }

  NodeFeature(int width, @Nullable NetworkComponent component) {
    this.width = width;
    this.component = component;
  }

  /** Returns the bits that a network with {@code components} reads. */
  static BitSet getEnabledBits(Set<NetworkComponent> components) {
    BitSet enabledBits = new BitSet();
    int offset = 0;
    for (NodeFeature feature : values()) {
      enabledBits.set(
          offset,
          offset + feature.width,
          feature.component == null || components.contains(feature.component));
      offset += feature.width;
    }
    return enabledBits;
  }

  /** Returns the index of this group's first bit. */
  int getOffset() {
    int offset = 0;
    for (NodeFeature feature : values()) {
      offset += feature.compareTo(this) < 0 ? feature.width : 0;
    }
    return offset;
  }
}
