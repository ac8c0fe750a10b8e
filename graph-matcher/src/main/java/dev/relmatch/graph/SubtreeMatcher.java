package dev.relmatch.graph;

import dev.relmatch.graph.Edge.Role;
import dev.relmatch.sql.TimeLimit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the best mapping between two subtrees: children are paired within their role, and either
 * side may skip a wrapper, such as a NOT, a cast or an enclosing block.
 */
final class SubtreeMatcher {
  /**
   * The node visits allowed in the search. Beyond them, children are paired by hash or in order.
   */
  private static final int BASE_BUDGET = 200_000;

  private static final int BUDGET_PER_NODE = 10;

  /**
   * Conditions and tables up to this similarity stay unmatched, so they can match in another block.
   */
  private static final double MIN_MOVABLE_SIMILARITY = 0.3;

  private static final double POSITION_MISMATCH_FACTOR = 0.6;
  private static final double SKIPPED_WRAPPER_FACTOR = 0.9;
  private static final double SOURCE_MISMATCH_FACTOR = 0.7;

  /**
   * A pair of matched nodes, with the mappings of their children.
   *
   * @param matchedWeight the sum of the matched nodes' weights in both subtrees, each times its
   *     similarity
   */
  record SubtreeMapping(
      Node gold, Node pred, double matchedWeight, List<SubtreeMapping> children) {}

  /** A mapping of two subtrees, which may start below their roots. */
  record Candidate(Node gold, Node pred, SubtreeMapping mapping, double similarity) {
    static final Comparator<Candidate> BY_SIMILARITY_DESCENDING =
        (left, right) -> Double.compare(right.similarity, left.similarity);
  }

  private final Map<Node, Node> sourceHints;
  private final Map<Long, SubtreeMapping> mappingCache = new HashMap<>();
  private long budget;

  /** {@code sourceHints} maps each gold source to the preferred source of the prediction. */
  SubtreeMatcher(int nodeCount, Map<Node, Node> sourceHints) {
    this.budget = BASE_BUDGET + (long) BUDGET_PER_NODE * nodeCount;
    this.sourceHints = sourceHints;
  }

  /** Whether the remaining budget is at least {@code comparisonCount}. */
  boolean hasBudgetFor(long comparisonCount) {
    return comparisonCount <= budget;
  }

  Candidate createCandidate(Node gold, Node pred) {
    SubtreeMapping mapping = findBestMapping(gold, pred);
    double similarity = mapping.matchedWeight / (gold.subtreeWeight + pred.subtreeWeight);
    return new Candidate(
        gold,
        pred,
        mapping,
        gold.position == pred.position ? similarity : similarity * POSITION_MISMATCH_FACTOR);
  }

  SubtreeMapping findBestMapping(Node gold, Node pred) {
    TimeLimit.checkCurrent();
    if (gold.size + pred.size == 2 || isIdentical(gold, pred)) {
      return mapRoots(gold, pred);
    }
    long key = gold.id * 1_000_000_007L + pred.id;
    SubtreeMapping bestMapping = mappingCache.get(key);
    if (bestMapping == null) {
      bestMapping = mapRoots(gold, pred);
      for (Node child : gold.getChildren()) {
        bestMapping =
            mayImprove(bestMapping, child, gold, pred)
                ? selectBetterMapping(bestMapping, findBestMapping(child, pred))
                : bestMapping;
      }
      for (Node child : pred.getChildren()) {
        bestMapping =
            mayImprove(bestMapping, child, pred, gold)
                ? selectBetterMapping(bestMapping, findBestMapping(gold, child))
                : bestMapping;
      }
      mappingCache.put(key, bestMapping);
    }
    return bestMapping;
  }

  private boolean isIdentical(Node gold, Node pred) {
    return gold.hash == pred.hash && sourceHints.isEmpty();
  }

  /** Whether mapping {@code child} instead of {@code parent} can improve on {@code bestMapping}. */
  private boolean mayImprove(SubtreeMapping bestMapping, Node child, Node parent, Node other) {
    return hasBudgetFor(1)
        && (child.subtreeWeight + other.subtreeWeight) * SKIPPED_WRAPPER_FACTOR
            > bestMapping.matchedWeight
        && isWrapped(child, parent);
  }

  private static boolean isWrapped(Node child, Node parent) {
    return parent.isRelation()
        ? child.isRelation() && !(NodeSimilarity.isBlock(parent) && child.hasLabel("scan"))
        : child.role == Role.OPERAND && parent.role != Role.ORDER;
  }

  private static SubtreeMapping selectBetterMapping(
      SubtreeMapping bestMapping, SubtreeMapping inner) {
    double matchedWeight = inner.matchedWeight * SKIPPED_WRAPPER_FACTOR;
    return matchedWeight > bestMapping.matchedWeight
        ? new SubtreeMapping(inner.gold, inner.pred, matchedWeight, inner.children)
        : bestMapping;
  }

  private SubtreeMapping mapRoots(Node gold, Node pred) {
    List<Node> goldChildren = gold.getChildrenByKey();
    List<Node> predChildren = pred.getChildrenByKey();
    budget -= 1 + goldChildren.size() + predChildren.size();
    double nodeSimilarity = NodeSimilarity.computeSimilarity(gold, pred);
    if (nodeSimilarity == 0) {
      return new SubtreeMapping(gold, pred, 0, List.of());
    }
    double matchedWeight = nodeSimilarity * (gold.weight + pred.weight);
    if (violatesHint(gold, pred)
        || (!sourceHints.isEmpty()
            && !gold.getSources().isEmpty()
            && !pred.getSources().isEmpty()
            && violatesHint(gold.getSources().getFirst(), pred.getSources().getFirst()))) {
      matchedWeight *= SOURCE_MISMATCH_FACTOR;
    }
    if (goldChildren.isEmpty() || predChildren.isEmpty()) {
      return new SubtreeMapping(gold, pred, matchedWeight, List.of());
    }
    List<SubtreeMapping> children = pairChildren(goldChildren, predChildren);
    for (SubtreeMapping child : children) {
      matchedWeight += child.matchedWeight;
    }
    return new SubtreeMapping(gold, pred, matchedWeight, children);
  }

  private boolean violatesHint(Node gold, Node pred) {
    Node hint = sourceHints.get(gold);
    return hint != null && !hint.equals(pred);
  }

  private List<SubtreeMapping> pairChildren(List<Node> goldChildren, List<Node> predChildren) {
    List<SubtreeMapping> pairs = new ArrayList<>();
    List<Node> goldNodes = new ArrayList<>();
    List<Node> predNodes = new ArrayList<>();
    int predIndex = 0;
    for (Node child : goldChildren) {
      while (predIndex < predChildren.size() && predChildren.get(predIndex).key < child.key) {
        predNodes.add(predChildren.get(predIndex++));
      }
      Node predChild = predIndex < predChildren.size() ? predChildren.get(predIndex) : null;
      if (predChild != null && predChild.key == child.key && isIdentical(child, predChild)) {
        pairs.add(mapRoots(child, predChild));
        predIndex++;
      } else {
        goldNodes.add(child);
      }
    }
    predNodes.addAll(predChildren.subList(predIndex, predChildren.size()));
    if (!hasBudgetFor((long) goldNodes.size() * predNodes.size())
        || !pairGreedily(goldNodes, predNodes, pairs)) {
      pairInOrder(goldNodes, predNodes, pairs);
    }
    return pairs;
  }

  /**
   * Pairs nodes by descending similarity. Adds nothing and returns false if the budget is
   * exhausted.
   */
  private boolean pairGreedily(
      List<Node> goldNodes, List<Node> predNodes, List<SubtreeMapping> pairs) {
    List<Candidate> candidates = new ArrayList<>();
    for (Node gold : goldNodes) {
      for (Node pred : predNodes) {
        if (!hasBudgetFor(1)) {
          return false;
        }
        Candidate candidate = createSiblingCandidate(gold, pred);
        if (candidate != null) {
          candidates.add(candidate);
        }
      }
    }
    GreedyMatcher.selectPairs(candidates, Candidate::gold, Candidate::pred, Candidate::similarity)
        .forEach(candidate -> pairs.add(candidate.mapping));
    return true;
  }

  private @Nullable Candidate createSiblingCandidate(Node gold, Node pred) {
    if (gold.role != pred.role) {
      return null;
    }
    Candidate candidate = createCandidate(gold, pred);
    boolean mayMove = isCondition(gold) || (gold.isRelation() && gold.size + pred.size == 2);
    return candidate.similarity > (mayMove ? MIN_MOVABLE_SIMILARITY : 0) ? candidate : null;
  }

  static boolean isCondition(Node node) {
    return node.role == Role.WHERE || node.role == Role.ON || node.role == Role.HAVING;
  }

  private void pairInOrder(List<Node> goldNodes, List<Node> predNodes, List<SubtreeMapping> pairs) {
    Comparator<Node> sourceOrder = Comparator.comparingInt(Node::getId);
    goldNodes.sort(sourceOrder);
    predNodes.sort(sourceOrder);
    for (int index = 0; index < Math.min(goldNodes.size(), predNodes.size()); index++) {
      if (goldNodes.get(index).role == predNodes.get(index).role) {
        pairs.add(mapRoots(goldNodes.get(index), predNodes.get(index)));
      }
    }
  }
}
