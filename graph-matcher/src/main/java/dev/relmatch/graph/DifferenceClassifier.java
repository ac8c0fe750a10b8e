package dev.relmatch.graph;

import dev.relmatch.graph.Alignment.AlignedTree;
import dev.relmatch.graph.ChangeFinder.ItemDiff;
import dev.relmatch.graph.Edge.Role;
import dev.relmatch.graph.Node.Kind;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Assigns a {@link Category} to each changed item. */
final class DifferenceClassifier {
  private final Alignment alignment;

  /** The tables that only one query reads, each with its category. */
  private final Map<Node, Category> unmatchedTables = new HashMap<>();

  DifferenceClassifier(Alignment alignment, List<ItemDiff> itemDiffs) {
    this.alignment = alignment;
    for (ItemDiff itemDiff : itemDiffs) {
      NodeChange item = itemDiff.item();
      if (item.getPresentNode().isRelation()) {
        addUnmatchedRelation(item.gold(), alignment.gold, item);
        addUnmatchedRelation(item.pred(), alignment.pred, item);
      }
    }
  }

  private void addUnmatchedRelation(@Nullable Node relation, AlignedTree side, NodeChange item) {
    if (relation != null && side.isUnmatched(relation)) {
      Category category = classifyRelation(item);
      for (Node node : side.nodes.subList(relation.id, relation.id + relation.size)) {
        if (node.isRelation()) {
          unmatchedTables.put(node, category);
        }
      }
    }
  }

  private static Node unwrapJoin(Node relation) {
    return relation.element instanceof Source ? relation.getChildren().getFirst() : relation;
  }

  Category classifyItemDiff(ItemDiff itemDiff) {
    NodeChange item = itemDiff.item();
    Node node = item.getPresentNode();
    Category rootCause = findRootCause(itemDiff);
    if (rootCause != null) {
      return rootCause;
    }
    return switch (node.role) {
      case INPUT -> classifyRelation(item);
      case GROUP -> Category.GROUPING;
      case DISTINCT -> Category.DISTINCT;
      case LIMIT, OFFSET -> Category.LIMIT;
      case ORDER -> classifySortKey(itemDiff);
      case ON, WHERE, HAVING -> classifyCondition(itemDiff);
      default -> classifyOutput(itemDiff);
    };
  }

  /**
   * Returns the category of an unmatched table if every change replaces a column of such a table;
   * otherwise null.
   */
  private @Nullable Category findRootCause(ItemDiff itemDiff) {
    Category rootCause = null;
    for (NodeChange change : getPrimaryChanges(itemDiff)) {
      if (!change.isReplacement() || !change.allMatch(node -> node.getKind() == Kind.COLUMN)) {
        return null;
      }
      rootCause = classifySource(change.gold());
      rootCause = rootCause != null ? rootCause : classifySource(change.pred());
      if (rootCause == null) {
        return null;
      }
    }
    return rootCause;
  }

  /** Follows the data-flow edges of {@code use} through derived tables to an unmatched table. */
  private @Nullable Category classifySource(@Nullable Node use) {
    Category category = null;
    for (Node node = use; node != null && category == null; ) {
      category = unmatchedTables.get(node);
      node = node.getSources().isEmpty() ? null : node.getSources().getFirst();
    }
    return category;
  }

  private Category classifyRelation(NodeChange item) {
    AlignedTree side = item.gold() != null ? alignment.gold : alignment.pred;
    Node node = item.getPresentNode();
    if (node.element instanceof Plan.SetOperation
        || (!node.hasLabel("scan")
            && node.parent != null
            && node.parent.element instanceof Plan.SetOperation)) {
      return Category.SET_OPERATION;
    }
    if (node.element instanceof Source && !side.isUnmatched(node)) {
      return Category.JOIN;
    }
    return !item.isReplacement() && isUsedOnlyInJoins(node, side) ? Category.JOIN : Category.TABLE;
  }

  /** Whether every referenced column of {@code source} occurs in a join condition. */
  private static boolean isUsedOnlyInJoins(Node source, AlignedTree side) {
    Set<Object> joinColumns = new HashSet<>();
    Set<Object> otherColumns = new HashSet<>();
    for (Node use : side.nodes) {
      if (!use.getSources().isEmpty()) {
        Node provider = use.getSources().getFirst();
        if (provider.equals(unwrapJoin(source))
            || (source.isAncestorOf(provider) && !source.isAncestorOf(use))) {
          (isInJoinCondition(use) ? joinColumns : otherColumns).add(use.element);
        }
      }
    }
    return joinColumns.containsAll(otherColumns);
  }

  private static boolean isInJoinCondition(Node node) {
    return node.isJoinCondition()
        || (node.parent != null && !node.isRelation() && isInJoinCondition(node.parent));
  }

  /**
   * A change inside a sort key keeps its category; a replaced key or direction is {@code ORDER}.
   */
  private static Category classifySortKey(ItemDiff itemDiff) {
    for (NodeChange change : getPrimaryChanges(itemDiff)) {
      boolean keyReplaced =
          change.isReplacement()
              && change.anyMatch(node -> node.parent != null && node.parent.role == Role.ORDER)
              && change.anyMatch(
                  node -> node.getChildren().isEmpty() && node.getKind() == Kind.COLUMN);
      if (keyReplaced || change.anyMatch(node -> node.role == Role.ORDER)) {
        return Category.ORDER;
      }
    }
    Category innerCategory = classifyNodeChanges(itemDiff);
    return innerCategory == Category.COLUMN ? Category.ORDER : innerCategory;
  }

  private static Category classifyCondition(ItemDiff itemDiff) {
    NodeChange item = itemDiff.item();
    if (item.anyMatch(Node::isJoinCondition)) {
      return Category.JOIN;
    }
    if (!item.isReplacement()) {
      return Category.FILTER;
    }
    Set<Category> categories = collectCategories(itemDiff);
    return categories.contains(Category.COLUMN) && categories.contains(Category.LITERAL)
        ? Category.FILTER
        : classifyNodeChanges(itemDiff);
  }

  private static Category classifyOutput(ItemDiff itemDiff) {
    NodeChange item = itemDiff.item();
    Node block = item.getPresentNode().parent;
    if (item.isReplacement() || (block != null && block.parent != null)) {
      return classifyNodeChanges(itemDiff);
    }
    return item.pred() == null ? Category.MISSING_COLUMN : Category.EXTRA_COLUMN;
  }

  private static Set<Category> collectCategories(ItemDiff itemDiff) {
    Set<Category> categories = EnumSet.noneOf(Category.class);
    getPrimaryChanges(itemDiff).forEach(change -> categories.add(classifyNodeChange(change)));
    return categories;
  }

  /** Returns the changes other than implicit conversions, or all changes if there are none. */
  private static List<NodeChange> getPrimaryChanges(ItemDiff itemDiff) {
    List<NodeChange> changes = new ArrayList<>();
    for (NodeChange change : itemDiff.nodeChanges()) {
      if (!change.isConversion()) {
        changes.add(change.stripConversions());
      }
    }
    return changes.isEmpty() ? itemDiff.nodeChanges() : changes;
  }

  /** Classifies by the outermost change, except that COUNT(DISTINCT a) for COUNT(*) is DISTINCT. */
  private static Category classifyNodeChanges(ItemDiff itemDiff) {
    NodeChange outermost = getPrimaryChanges(itemDiff).getFirst();
    boolean inCount =
        outermost.allMatch(node -> node.parent != null && node.parent.hasLabel("count"));
    return inCount && collectCategories(itemDiff).contains(Category.DISTINCT)
        ? Category.DISTINCT
        : classifyNodeChange(outermost);
  }

  private static Category classifyNodeChange(NodeChange change) {
    Node gold = change.gold();
    Node pred = change.pred();
    if (change.anyMatch(node -> node.role == Role.DISTINCT)) {
      return Category.DISTINCT;
    }
    if (change.anyMatch(node -> node.role == Role.GROUP)) {
      return Category.GROUPING;
    }
    if (change.anyMatch(node -> node.role == Role.ORDER)) {
      return Category.ORDER;
    }
    if (change.anyMatch(node -> node.element instanceof Expr.Aggregate)) {
      return Category.AGGREGATE;
    }
    if (gold != null && pred != null) {
      if (NodeSimilarity.differsInStrictness(gold, pred)) {
        return Category.BOUNDARY;
      }
      if (change.allMatch(node -> node.getKind() == Kind.LITERAL)) {
        return Category.LITERAL;
      }
      if (change.allMatch(node -> node.getKind() == Kind.COLUMN)) {
        return Category.COLUMN;
      }
    }
    if (change.anyMatch(
        node -> node.getKind() == Kind.EXPRESSION && node.getType() == SqlTypeName.BOOLEAN)) {
      return Category.FILTER;
    }
    Node parent = change.getPresentNode().parent;
    if (change.anyMatch(node -> node.hasLabel("scalar"))
        && parent != null
        && parent.getType() == SqlTypeName.BOOLEAN) {
      return Category.FILTER;
    }
    return parent != null
            && parent.hasLabel("count")
            && change.allMatch(node -> node.getChildren().isEmpty())
        ? Category.AGGREGATE
        : Category.EXPRESSION;
  }
}
