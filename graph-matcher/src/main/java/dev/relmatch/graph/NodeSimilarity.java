package dev.relmatch.graph;

import dev.relmatch.graph.Node.Kind;
import dev.relmatch.graph.Node.Origin;
import java.util.HashMap;
import java.util.Map;

/** The weight of a node, and the similarity of two nodes excluding their children. */
final class NodeSimilarity {
  /** Positive, so that nodes in the same position are paired, but negligible in the score. */
  private static final double MIN_SIMILARITY = 0.05;

  private static final Map<String, Integer> OPERATOR_GROUPS =
      indexOperatorGroups(
          "eq ne lt le gt ge is like some",
          "and or",
          "add subtract multiply divide modulo",
          "count sum total avg min max",
          "asc desc",
          "left full",
          "union intersect except",
          "rank dense_rank row_number");

  private NodeSimilarity() {}

  private static Map<String, Integer> indexOperatorGroups(String... groups) {
    Map<String, Integer> byLabel = new HashMap<>();
    for (int groupIndex = 0; groupIndex < groups.length; groupIndex++) {
      for (String label : groups[groupIndex].split(" ", -1)) {
        byLabel.put(label, groupIndex);
      }
    }
    return byLabel;
  }

  /** Query-specific nodes have weight 1; structural nodes common to most queries have less. */
  static double getWeight(Node node) {
    if (node.isJoinCondition() || (node.parent != null && node.parent.isJoinCondition())) {
      return 0.3;
    }
    return switch (node.getLabel()) {
      case "coerce", "collate" -> 0.1;
      case "select", "aggregate", "distinct", "scalar", "cast" -> 0.5;
      default -> 1;
    };
  }

  /** In [0, 1], and 1 only for the same content. */
  static double computeSimilarity(Node gold, Node pred) {
    if (gold.getKind() != pred.getKind()) {
      return 0;
    }
    if (gold.hasSameContent(pred)) {
      return 1;
    }
    if (gold.getKind() == Kind.COLUMN) {
      return computeColumnSimilarity(gold.getOrigin(), pred.getOrigin());
    }
    if (gold.getKind() == Kind.LITERAL) {
      return gold.toString().equalsIgnoreCase(pred.toString()) ? 0.5 : MIN_SIMILARITY;
    }
    if (gold.hasLabel(pred.getLabel())) {
      return gold.hasLabel("scan") ? 0 : 0.5;
    }
    if (isBlock(gold) && isBlock(pred)) {
      return 0.7;
    }
    if (differsInStrictness(gold, pred)) {
      return 0.5;
    }
    Integer groupIndex = OPERATOR_GROUPS.get(gold.getLabel());
    if (groupIndex != null && groupIndex.equals(OPERATOR_GROUPS.get(pred.getLabel()))) {
      return 0.1;
    }
    return gold.getKind() == Kind.EXPRESSION ? MIN_SIMILARITY : 0;
  }

  private static double computeColumnSimilarity(Origin gold, Origin pred) {
    boolean linkedByForeignKey =
        (pred.primaryKey() && gold.references().equals(pred.table()))
            || (gold.primaryKey() && pred.references().equals(gold.table()));
    if (linkedByForeignKey) {
      return 0.7;
    }
    return gold.column().equalsIgnoreCase(pred.column()) ? 0.4 : MIN_SIMILARITY;
  }

  static boolean isBlock(Node node) {
    return node.getKind() == Kind.OPERATOR
        && (node.hasLabel("select") || node.hasLabel("aggregate"));
  }

  /** Whether one is {@code <} and the other {@code <=}, or likewise for {@code >}. */
  static boolean differsInStrictness(Node gold, Node pred) {
    return isInclusiveFormOf(gold, pred) || isInclusiveFormOf(pred, gold);
  }

  private static boolean isInclusiveFormOf(Node inclusive, Node strict) {
    return (inclusive.hasLabel("le") && strict.hasLabel("lt"))
        || (inclusive.hasLabel("ge") && strict.hasLabel("gt"));
  }
}
