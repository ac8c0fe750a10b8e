package dev.relmatch.graph;

import com.google.common.collect.Range;
import dev.relmatch.graph.Edge.Role;
import dev.relmatch.sql.bind.SourceMap;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.syntax.SyntaxIndex.NamedQuery;
import dev.relmatch.sql.syntax.TextRange;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the nodes of one query's original graph in the text that the user wrote. */
record NodeLocator(SourceMap sourceMap) {
  private static final Map<String, String> COMPARISON_SYMBOLS =
      Map.of("eq", "=", "ne", "<>", "lt", "<", "le", "<=", "gt", ">", "ge", ">=");

  /** Returns the user's text for the expression or sort key {@code node}, or null. */
  @Nullable String findText(Node node) {
    Range<Integer> range = findOwnRange(node);
    if (range == null && COMPARISON_SYMBOLS.containsKey(node.getLabel())) {
      // One comparison of an IN list, of BETWEEN or of a simple CASE.
      List<Range<Integer>> operands = findOperandRanges(node);
      if (operands.size() == 2) {
        return getText(operands.getFirst())
            + " "
            + COMPARISON_SYMBOLS.get(node.getLabel())
            + " "
            + getText(operands.getLast());
      }
    }
    range = findRange(node);
    return range == null ? null : getText(range);
  }

  /** Returns the name of the CTE or derived table {@code relation}, its text, or null. */
  @Nullable String findRelationText(Node relation) {
    Range<Integer> range = sourceMap.findRange(relation.element);
    if (range == null) {
      return null;
    }
    NamedQuery query = sourceMap.getSyntax().findNamedQuery(range);
    if (query != null && query.tokens().equals(range) && query.cte()) {
      return query.name();
    }
    String text = getText(range);
    return text.startsWith("(") || !text.contains(" ") ? text : "(" + text + ")";
  }

  /** Returns the name of the innermost CTE or derived table that contains {@code item}, or null. */
  @Nullable String findScopeName(Node item) {
    for (Node ancestor = item.parent; ancestor != null; ancestor = ancestor.parent) {
      Range<Integer> range = ancestor.isRelation() ? sourceMap.findRange(ancestor.element) : null;
      if (range != null) {
        NamedQuery query = sourceMap.getSyntax().findNamedQuery(range);
        return query == null ? null : query.name();
      }
    }
    return null;
  }

  @Nullable TextRange findTextRange(@Nullable Node node) {
    Range<Integer> range = node == null ? null : findRange(node);
    return range == null ? null : sourceMap.getSyntax().toTextRange(range);
  }

  private String getText(Range<Integer> range) {
    return sourceMap.getSyntax().getText(range);
  }

  /** Returns the tokens of {@code node}, else of its nearest ancestor, else of its operands. */
  private @Nullable Range<Integer> findRange(Node node) {
    if (node.element instanceof Source) {
      return findRange(node.getChildren().getFirst());
    }
    Range<Integer> range = findEnclosingRange(node);
    if (range != null || node.isRelation()) {
      return range != null && node.role == Role.DISTINCT
          ? sourceMap.getSyntax().findKeyword(range, "DISTINCT")
          : range;
    }
    return findOperandRanges(node).stream().reduce(Range::span).orElse(null);
  }

  private List<Range<Integer>> findOperandRanges(Node node) {
    return node.getChildren().stream()
        .map(child -> {
          Range<Integer> range = sourceMap.findRange(child.element);
          return range != null
              ? range
              : findOperandRanges(child).stream().reduce(Range::span).orElse(null);
        })
        .filter(Objects::nonNull)
        .toList();
  }

  private @Nullable Range<Integer> findOwnRange(Node node) {
    Range<Integer> range = sourceMap.findRange(node.element);
    return range != null && range.equals(findEnclosingRange(node)) ? range : null;
  }

  /** The definition of an alias or a grouping key lies outside the expression that uses it. */
  private @Nullable Range<Integer> findEnclosingRange(Node node) {
    Range<Integer> range = sourceMap.findRange(node.element);
    Node parent = node.parent;
    Range<Integer> parentRange =
        parent == null || parent.isRelation() || node.isRelation()
            ? null
            : findEnclosingRange(parent);
    return range != null && (parentRange == null || parentRange.encloses(range))
        ? range
        : parentRange;
  }
}
