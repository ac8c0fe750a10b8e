package dev.relmatch.graph;

import dev.relmatch.graph.Alignment.AlignedTree;
import dev.relmatch.graph.Edge.Role;
import dev.relmatch.graph.Node.Kind;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Derives the changed, removed and added tables and clause items from an alignment. */
final class ChangeFinder {
  /** Limits the output size and the cost of printing SQL for each change. */
  private static final int MAX_CHANGES = 50;

  /**
   * A changed clause item or relation.
   *
   * @param nodeChanges the differing nodes in {@code item}, outermost first
   */
  record ItemDiff(NodeChange item, List<NodeChange> nodeChanges) {}

  private final Alignment alignment;
  private final List<ItemDiff> itemDiffs = new ArrayList<>();
  private final Set<Node> comparedItems = new HashSet<>();

  /** Conditions that only one query has. Their printed SQL already includes their subqueries. */
  private final Set<Node> reportedConditions = new HashSet<>();

  private ChangeFinder(Alignment alignment) {
    this.alignment = alignment;
  }

  static List<ItemDiff> findChanges(Alignment alignment) {
    ChangeFinder finder = new ChangeFinder(alignment);
    List<Node> goldItems = collectItems(alignment.gold);
    List<Node> predItems = collectItems(alignment.pred);
    goldItems.forEach(finder::compareWithCounterpart);
    finder.addUnmatchedItems(
        finder.findRemainingItems(goldItems, alignment.gold),
        finder.findRemainingItems(predItems, alignment.pred));
    return finder.itemDiffs;
  }

  /** Returns the relations and clause items, except those inside an entirely unmatched item. */
  private static List<Node> collectItems(AlignedTree side) {
    List<Node> items = new ArrayList<>();
    for (int id = 0; id < side.nodes.size(); id++) {
      Node node = side.nodes.get(id);
      if (isItem(node)) {
        items.add(node);
        if (id > 0 && side.isUnmatched(node)) {
          id += node.size - 1;
        }
      }
    }
    return items;
  }

  private static boolean isItem(Node node) {
    return node.isRelation() || getParentOrSelf(node).isRelation();
  }

  private static Node getParentOrSelf(Node node) {
    return Objects.requireNonNullElse(node.parent, node);
  }

  private static Node findEnclosingItem(Node node) {
    return isItem(node) ? node : findEnclosingItem(getParentOrSelf(node));
  }

  private void compareWithCounterpart(Node gold) {
    Node pred = findCounterpartItem(gold);
    if (pred == null || comparedItems.contains(pred) || hasMoved(gold, pred)) {
      return;
    }
    comparedItems.add(gold);
    comparedItems.add(pred);
    List<NodeChange> nodeChanges = new ArrayList<>();
    if (!gold.isRelation()) {
      collectChanges(gold, pred, nodeChanges);
    } else if (!NodeSimilarity.isBlock(gold) && !gold.hasSameContent(pred)) {
      nodeChanges.add(new NodeChange(gold, pred));
    } else if (gold.position != pred.position
        && getParentOrSelf(gold).hasLabel("except")
        && getParentOrSelf(pred).hasLabel("except")) {
      addItemDiff(new NodeChange(getParentOrSelf(gold), getParentOrSelf(pred)), List.of());
    }
    // A subquery whose output changed may be compared under another conversion.
    if (!nodeChanges.isEmpty()
        && !(nodeChanges.stream().allMatch(NodeChange::isConversion) && containsSubquery(gold))) {
      addItemDiff(new NodeChange(gold, pred), nodeChanges);
    }
  }

  private static boolean containsSubquery(Node node) {
    return node.isRelation()
        || node.getChildren().stream().anyMatch(ChangeFinder::containsSubquery);
  }

  /**
   * Returns the item that contains the counterpart of the outermost matched node in {@code item}.
   */
  private @Nullable Node findCounterpartItem(Node item) {
    Node counterpart = alignment.gold.getCounterpart(item);
    if (counterpart != null) {
      return findEnclosingItem(counterpart);
    }
    for (Node child : item.getChildren()) {
      Node counterpartItem = child.role == Role.OPERAND ? findCounterpartItem(child) : null;
      if (counterpartItem != null) {
        return counterpartItem;
      }
    }
    return null;
  }

  /**
   * Whether an item moved to another block or clause although both blocks exist in both queries.
   */
  private boolean hasMoved(Node gold, Node pred) {
    Node expected = alignment.gold.getCounterpart(getParentOrSelf(gold));
    Node actual = alignment.pred.getCounterpart(getParentOrSelf(pred));
    if (gold.isRelation() || actual == null) {
      return false;
    }
    // Two levels of aggregation are not equivalent to one.
    return expected == null
        ? gold.role == Role.GROUP && actual.hasLabel("aggregate")
        : !(expected.equals(getParentOrSelf(pred)) && gold.role == pred.role);
  }

  /** Collects the differing nodes of two items. Matched subqueries are compared separately. */
  private void collectChanges(Node gold, Node pred, List<NodeChange> nodeChanges) {
    if (!pred.equals(alignment.gold.getCounterpart(gold))) {
      collectUnpairedChanges(gold, pred, nodeChanges);
      return;
    }
    if (gold.isRelation()) {
      return;
    }
    if (hasDifferentContent(gold, pred)) {
      nodeChanges.add(new NodeChange(gold, pred));
    }
    List<Node> unpairedPredChildren = new ArrayList<>(pred.getChildren());
    List<Node> unpairedGoldChildren = new ArrayList<>();
    Set<Node> pairedPredChildren = new HashSet<>();
    for (Node child : gold.getChildren()) {
      Node counterpart = alignment.gold.getCounterpart(child);
      if (counterpart == null || !pred.equals(counterpart.parent)) {
        unpairedGoldChildren.add(child);
        continue;
      }
      pairedPredChildren.add(counterpart);
      if (child.position != counterpart.position && gold.hasLabel(pred.getLabel())) {
        nodeChanges.add(new NodeChange(gold, pred));
      }
      collectChanges(child, counterpart, nodeChanges);
    }
    unpairedPredChildren.removeAll(pairedPredChildren);
    unpairedGoldChildren.removeIf(Node::isRelation);
    unpairedPredChildren.removeIf(Node::isRelation);
    for (int index = 0;
        index < Math.max(unpairedGoldChildren.size(), unpairedPredChildren.size());
        index++) {
      Node left = index < unpairedGoldChildren.size() ? unpairedGoldChildren.get(index) : null;
      Node right = index < unpairedPredChildren.size() ? unpairedPredChildren.get(index) : null;
      if (left != null && right != null) {
        collectUnpairedChanges(left, right, nodeChanges);
      } else {
        nodeChanges.add(new NodeChange(left, right));
      }
    }
  }

  private void collectUnpairedChanges(Node gold, Node pred, List<NodeChange> nodeChanges) {
    if (gold.isConversion() || pred.isConversion()) {
      nodeChanges.add(
          gold.isConversion() ? new NodeChange(gold, null) : new NodeChange(null, pred));
      collectChanges(gold.stripConversions(), pred.stripConversions(), nodeChanges);
    } else {
      nodeChanges.add(createWrapperChange(gold, pred));
    }
  }

  /**
   * For two nodes not matched with each other, returns a change with only the node that wraps the
   * other's counterpart, or otherwise with both.
   */
  private NodeChange createWrapperChange(Node gold, Node pred) {
    Node goldCounterpart = alignment.gold.getCounterpart(gold);
    Node predCounterpart = alignment.pred.getCounterpart(pred);
    if (goldCounterpart != null
        && pred.isAncestorOf(goldCounterpart)
        && gold.hasSameContent(goldCounterpart)) {
      return new NodeChange(null, pred);
    }
    return predCounterpart != null
            && gold.isAncestorOf(predCounterpart)
            && pred.hasSameContent(predCounterpart)
        ? new NodeChange(gold, null)
        : new NodeChange(gold, pred);
  }

  private boolean hasDifferentContent(Node gold, Node pred) {
    if (gold.getKind() != Kind.COLUMN
        || gold.getSources().isEmpty()
        || pred.getSources().isEmpty()) {
      return !gold.hasSameContent(pred);
    }
    Node goldSource = gold.getSources().getFirst();
    Node predSource = pred.getSources().getFirst();
    if (!goldSource.isRelation() && predSource.equals(findCounterpartItem(goldSource))) {
      return false;
    }
    boolean goldSourceMatched = alignment.gold.getCounterpart(goldSource) != null;
    boolean predSourceMatched = alignment.pred.getCounterpart(predSource) != null;
    if (!goldSourceMatched
        && !predSourceMatched
        && goldSource.hasLabel("scan")
        && predSource.hasLabel("scan")) {
      // The table was replaced, which is reported as a separate change.
      return !gold.getOrigin().column().equalsIgnoreCase(pred.getOrigin().column());
    }
    return !gold.hasSameContent(pred)
        || (goldSourceMatched && predSourceMatched && alignment.hasSwappedSource(gold, pred));
  }

  private List<Node> findRemainingItems(List<Node> items, AlignedTree side) {
    List<Node> remainingItems = new ArrayList<>();
    for (Node item : items) {
      if (!comparedItems.contains(item)
          && !isImpliedChange(item, side)
          && remainingItems.size() < MAX_CHANGES) {
        remainingItems.add(item);
      }
    }
    return remainingItems;
  }

  /** Whether the unmatched {@code item} is a consequence of another reported change. */
  private static boolean isImpliedChange(Node item, AlignedTree side) {
    if (item.isRelation()
        && !getParentOrSelf(item).isRelation()
        && side.isUnmatched(getParentOrSelf(item))) {
      return true;
    }
    if (item.isRelation()) {
      return NodeSimilarity.isBlock(item)
          && (!side.isUnmatched(item)
              || item.parent == null
              || isUnmatchedSetOperation(getParentOrSelf(item), side));
    }
    if (item.role == Role.DISTINCT && isUnmatchedSetOperation(getParentOrSelf(item), side)) {
      return true;
    }
    if (item.role == Role.OUTPUT && side.getCounterpart(getParentOrSelf(item)) == null) {
      return item.getKind() == Kind.COLUMN;
    }
    if (item.isJoinCondition()) {
      for (Node node : side.nodes.subList(item.id, item.id + item.size)) {
        if (!node.getSources().isEmpty()
            && node.getSources().getFirst().hasLabel("scan")
            && side.getCounterpart(node.getSources().getFirst()) == null) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isUnmatchedSetOperation(Node node, AlignedTree side) {
    return node.element instanceof Plan.SetOperation && side.getCounterpart(node) == null;
  }

  private void addUnmatchedItems(List<Node> goldItems, List<Node> predItems) {
    for (Node gold : goldItems) {
      Node pred =
          predItems.stream()
              .filter(candidate -> isReplacedBy(gold, candidate))
              .findFirst()
              .orElse(null);
      predItems.remove(pred);
      addUnmatchedItem(new NodeChange(gold, pred));
    }
    predItems.forEach(pred -> addUnmatchedItem(new NodeChange(null, pred)));
  }

  private void addUnmatchedItem(NodeChange change) {
    Node item = change.getPresentNode();
    if (!change.isReplacement()) {
      Node ancestor = item.parent;
      while (ancestor != null && !reportedConditions.contains(ancestor)) {
        ancestor = ancestor.parent;
      }
      if (ancestor != null) {
        return;
      }
      if (SubtreeMatcher.isCondition(item)) {
        reportedConditions.add(item);
      }
    }
    // An extra subquery output has no effect, and a missing one is reported at its use.
    if (change.isReplacement()
        || item.role != Role.OUTPUT
        || getParentOrSelf(item).parent == null) {
      addItemDiff(change, List.of(change));
    }
  }

  private boolean isReplacedBy(Node gold, Node pred) {
    if (gold.isRelation() && pred.isRelation()) {
      return gold.hasLabel(pred.getLabel()) && !(gold.element instanceof Source);
    }
    return gold.role == pred.role
        && gold.isJoinCondition() == pred.isJoinCondition()
        && getParentOrSelf(pred).equals(alignment.gold.getCounterpart(getParentOrSelf(gold)));
  }

  private void addItemDiff(NodeChange item, List<NodeChange> nodeChanges) {
    if (itemDiffs.size() < MAX_CHANGES) {
      itemDiffs.add(new ItemDiff(item, nodeChanges));
    }
  }
}
