package dev.relmatch.graph.gmn;

import dev.relmatch.graph.Node;
import dev.relmatch.graph.Node.Origin;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * For each {@link NodeRelation}, a key for each node of either graph of a pair. Two nodes are
 * related when their keys are equal and not {@link #NONE}.
 */
final class NodeKeys {
  static final long NONE = 0;

  private static final List<NodeRelation> SUBTREE_RELATIONS =
      List.of(
          NodeRelation.SUBTREE,
          NodeRelation.LINKED,
          NodeRelation.EQUATED,
          NodeRelation.FOLDED,
          NodeRelation.SHAPE);

  /** A union-find forest over the keys of columns that a join condition equates. */
  private final Map<Long, Long> unionFindParents = new HashMap<>();

  NodeKeys(ArrayTree gold, ArrayTree pred) {
    for (ArrayTree tree : List.of(gold, pred)) {
      for (int id = 0; id < tree.size; id++) {
        if (tree.isJoinCondition(id)) {
          long left = findRepresentative(tree.children.get(id).get(0).getOrigin());
          long right = findRepresentative(tree.children.get(id).get(1).getOrigin());
          if (left != right) {
            unionFindParents.put(left, right);
          }
        }
      }
    }
  }

  Map<NodeRelation, long[]> computeKeys(ArrayTree tree) {
    Map<NodeRelation, long[]> keys = new EnumMap<>(NodeRelation.class);
    long[] contents = new long[tree.size];
    long[] slots = new long[tree.size];
    long[] tables = new long[tree.size];
    for (Node node : tree.nodes) {
      int id = node.getId();
      slots[id] = mixHashes(hashText(tree.roles[id].name()), tree.positions[id]);
      contents[id] = mixHashes(hashText(tree.labels[id]), hashText(formatValue(node)));
      if (tree.isTableColumn(node) || tree.labels[id].equals("scan")) {
        tables[id] = hashText(node.getOrigin().table());
        contents[id] = hashColumn(node.getOrigin());
      }
    }
    for (NodeRelation relation : SUBTREE_RELATIONS) {
      long[] relationKeys = new long[tree.size];
      for (Node node : tree.nodes) {
        relationKeys[node.getId()] = computeNodeKey(relation, tree, node, contents[node.getId()]);
      }
      combineSubtreeKeys(tree, 0, slots, relationKeys);
      keys.put(relation, relationKeys);
    }
    long[] linked = Objects.requireNonNull(keys.get(NodeRelation.LINKED));
    long[] clauses = new long[tree.size];
    long[] ancestorPaths = new long[tree.size];
    long[] paths = new long[tree.size];
    long[] uses = contents.clone();
    for (int id = 0; id < tree.size; id++) {
      int parent = tree.parents[id];
      clauses[id] = mixHashes(linked[id], hashText(tree.clauses[id].name()));
      ancestorPaths[id] =
          id == 0 ? 1 : mixHashes(mixHashes(ancestorPaths[parent], contents[parent]), slots[id]);
      paths[id] = mixHashes(ancestorPaths[id], contents[id]);
      for (Node source : tree.sources.get(id)) {
        long consumerKey =
            tree.nodes.get(parent).getKind() == Node.Kind.OPERATOR ? 0 : linked[parent];
        uses[source.getId()] += mixHashes(clauses[id], consumerKey);
      }
    }
    keys.put(NodeRelation.CONTENT, contents);
    keys.put(NodeRelation.TABLE, tables);
    keys.put(NodeRelation.CLAUSE, clauses);
    keys.put(NodeRelation.PATH, paths);
    keys.put(NodeRelation.USES, uses);
    return keys;
  }

  /** Returns the contribution of {@code node}, excluding its children, to a subtree key. */
  private long computeNodeKey(NodeRelation relation, ArrayTree tree, Node node, long content) {
    if (relation == NodeRelation.SHAPE) {
      return hashText(tree.labels[node.getId()]);
    }
    if (relation == NodeRelation.FOLDED && node.getKind() == Node.Kind.LITERAL) {
      return hashText(formatValue(node).replace("'", "").toLowerCase(Locale.ROOT));
    }
    if (relation == NodeRelation.LINKED && tree.isTableColumn(node)) {
      return hashReferencedKey(node.getOrigin());
    }
    if (relation == NodeRelation.EQUATED && tree.isTableColumn(node)) {
      return findRepresentative(node.getOrigin());
    }
    return content;
  }

  /**
   * A subquery column gets its source's key, which is already computed because FROM is visited
   * first.
   */
  private static void combineSubtreeKeys(ArrayTree tree, int id, long[] slots, long[] keys) {
    long childKeySum = 0;
    for (Node child : tree.children.get(id)) {
      combineSubtreeKeys(tree, child.getId(), slots, keys);
      childKeySum += mixHashes(keys[child.getId()], slots[child.getId()]);
    }
    List<Node> sources = tree.sources.get(id);
    if (sources.isEmpty()) {
      keys[id] = mixHashes(keys[id], childKeySum);
    } else if (!tree.labels[sources.getFirst().getId()].equals("scan")) {
      keys[id] = 0;
      for (Node source : sources) {
        keys[id] += keys[source.getId()];
      }
    }
  }

  private static long hashColumn(Origin origin) {
    return mixHashes(hashText(origin.table()), hashText(origin.column()));
  }

  /**
   * Returns the same key for a table's primary key and all foreign keys that reference the table.
   */
  private static long hashReferencedKey(Origin origin) {
    if (!origin.references().isEmpty()) {
      return hashText(origin.references());
    }
    return origin.primaryKey() && origin.unique() ? hashText(origin.table()) : hashColumn(origin);
  }

  private long findRepresentative(Origin origin) {
    long key = hashColumn(origin);
    for (Long next = unionFindParents.get(key); next != null; next = unionFindParents.get(key)) {
      key = next;
    }
    return key;
  }

  /** Distinguishes 1 from '1', but not from 1.0. */
  private static String formatValue(Node node) {
    Object value = node.getValue();
    if (value instanceof Double real && real == (double) real.longValue()) {
      return Long.toString(real.longValue());
    }
    return value instanceof String text ? "'" + text + "'" : Objects.toString(value, "");
  }

  // String.hashCode collides on short names such as "Aa" and "BB".
  private static long hashText(String text) {
    long hash = 1;
    for (int i = 0; i < text.length(); i++) {
      hash = mixHashes(hash, text.charAt(i));
    }
    return hash;
  }

  private static long mixHashes(long left, long right) {
    long bits = (left * 0x9E3779B97F4A7C15L + right) * 0xBF58476D1CE4E5B9L;
    return bits ^ (bits >>> 31);
  }
}
