package dev.relmatch.graph;

import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A gold node and the prediction's corresponding node. At most one of them is null. */
record NodeChange(@Nullable Node gold, @Nullable Node pred) {
  /** The gold's node if there is one, otherwise the prediction's. */
  Node getPresentNode() {
    return gold != null ? gold : Objects.requireNonNull(pred);
  }

  boolean isReplacement() {
    return gold != null && pred != null;
  }

  /** Whether the change is only an implicit conversion, such as one due to another column type. */
  boolean isConversion() {
    if (gold == null || pred == null) {
      return getPresentNode().isConversion();
    }
    Object goldValue = gold.getValue();
    Object predValue = pred.getValue();
    return allMatch(Node::isConversion)
        || (allMatch(node -> node.getKind() == Node.Kind.LITERAL)
            && goldValue instanceof String != predValue instanceof String
            && String.valueOf(goldValue).equals(String.valueOf(predValue)));
  }

  NodeChange stripConversions() {
    return new NodeChange(
        gold == null ? null : gold.stripConversions(),
        pred == null ? null : pred.stripConversions());
  }

  boolean anyMatch(Predicate<Node> predicate) {
    return (gold != null && predicate.test(gold)) || (pred != null && predicate.test(pred));
  }

  boolean allMatch(Predicate<Node> predicate) {
    return !anyMatch(predicate.negate());
  }
}
