package dev.relmatch.graph;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.relmatch.graph.Alignment.AlignedTree;
import dev.relmatch.graph.ChangeFinder.ItemDiff;
import dev.relmatch.graph.Edge.Role;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.print.SqlPrinter;
import dev.relmatch.sql.syntax.TextRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Renders the changes between two plans as SQL text. */
final class DifferenceFormatter {
  private static final int MAX_TEXT_LENGTH = 200;
  private static final int CONTEXT_LENGTH = 30;

  /** An item with more nodes than this is narrowed to the part that differs. */
  private static final int MAX_ITEM_NODES = 10;

  private final Alignment alignment;
  private final Map<Node, SqlPrinter> printers = new HashMap<>();

  private final Map<AlignedTree, NodeLocator> locators;

  /** A tree without an entry in {@code locators} is printed from its plan. */
  DifferenceFormatter(Alignment alignment, Map<AlignedTree, NodeLocator> locators) {
    this.alignment = alignment;
    this.locators = locators;
  }

  Difference formatDifference(ItemDiff itemDiff, Category category) {
    NodeChange change = narrowChange(itemDiff.item(), itemDiff);
    TextRange goldRange = findRange(change.gold(), alignment.gold);
    TextRange predRange = findRange(change.pred(), alignment.pred);
    String location = formatLocation(itemDiff.item()) + formatLine(goldRange, predRange);
    List<String> texts = truncateTexts(formatTexts(change, itemDiff));
    return new Difference(
        category, location, texts.getFirst(), texts.getLast(), goldRange, predRange);
  }

  private @Nullable TextRange findRange(@Nullable Node node, AlignedTree side) {
    NodeLocator locator = locators.get(side);
    return locator == null ? null : locator.findTextRange(node);
  }

  /** Returns the prediction's line, or else the gold's; empty if that query has one line. */
  private String formatLine(@Nullable TextRange goldRange, @Nullable TextRange predRange) {
    if (predRange != null && isMultiline(alignment.pred)) {
      return ", line " + predRange.line();
    }
    return goldRange != null && isMultiline(alignment.gold)
        ? ", line " + goldRange.line() + " of the gold"
        : "";
  }

  private boolean isMultiline(AlignedTree side) {
    NodeLocator locator = locators.get(side);
    return locator != null && locator.sourceMap().getSyntax().isMultiline();
  }

  /** Returns the gold's text and the prediction's. */
  private List<String> formatTexts(NodeChange change, ItemDiff itemDiff) {
    Node gold = change.gold();
    Node pred = change.pred();
    if (gold != null
        && pred != null
        && change.allMatch(DifferenceFormatter::isSetOperation)
        && !gold.hasLabel(pred.getLabel())) {
      return List.of(formatOperator(gold), formatOperator(pred));
    }
    AlignedTree side = gold != null ? alignment.gold : alignment.pred;
    Node item = change.getPresentNode();
    boolean oneSided = !change.isReplacement();
    if (oneSided && item.element instanceof Source && !side.isUnmatched(item)) {
      List<String> joins =
          List.of(
              printRelation(item, side),
              "JOIN " + printRelation(item.getChildren().getFirst(), side));
      return gold != null ? joins : joins.reversed();
    }
    String goldSql = formatNode(gold, alignment.gold, oneSided);
    String predSql = formatNode(pred, alignment.pred, oneSided);
    // The two sides of a self-join may have the same name in different queries.
    boolean swapped =
        goldSql.equals(predSql) && itemDiff.nodeChanges().stream().anyMatch(this::hasSwappedSource);
    return List.of(goldSql, swapped ? predSql + " on the table's other use" : predSql);
  }

  private boolean hasSwappedSource(NodeChange change) {
    return change.gold() != null
        && change.pred() != null
        && alignment.hasSwappedSource(change.gold(), change.pred());
  }

  /** Truncates long texts to an excerpt around their first differing character. */
  private static List<String> truncateTexts(List<String> texts) {
    String gold = texts.getFirst();
    String pred = texts.getLast();
    int commonPrefixLength = Strings.commonPrefix(gold, pred).length();
    int start =
        commonPrefixLength < MAX_TEXT_LENGTH / 2
            ? 0
            : gold.lastIndexOf(' ', commonPrefixLength - CONTEXT_LENGTH) + 1;
    if (commonPrefixLength - start > MAX_TEXT_LENGTH / 2) {
      start = gold.offsetByCodePoints(commonPrefixLength, -CONTEXT_LENGTH);
    }
    return List.of(truncateSql(gold, start), truncateSql(pred, start));
  }

  /** Formats both SELECT lists, for outputs that match but differ in position or name. */
  Difference formatOutputDifference(Query gold, Query pred, boolean includeNames) {
    List<String> texts =
        truncateTexts(
            List.of(
                formatOutputs(gold, alignment.gold, includeNames),
                formatOutputs(pred, alignment.pred, includeNames)));
    return new Difference(Category.COLUMN, "SELECT", texts.getFirst(), texts.getLast(), null, null);
  }

  private String formatOutputs(Query query, AlignedTree side, boolean includeNames) {
    List<String> items = new ArrayList<>();
    for (Node output : OutputOrder.getOutputs(side.nodes.getFirst())) {
      items.add(
          formatNode(output, side, false)
              + (includeNames ? " AS " + query.columnNames().get(items.size()) : ""));
    }
    return String.join(", ", items);
  }

  private NodeChange narrowChange(NodeChange displayedChange, ItemDiff itemDiff) {
    Node gold = displayedChange.gold();
    if (gold == null || gold.size <= MAX_ITEM_NODES || gold.isRelation()) {
      return displayedChange;
    }
    for (Node child : gold.getChildren()) {
      Node counterpart = alignment.gold.getCounterpart(child);
      if (counterpart != null
          && child.size > 1
          && containsAllChanges(child, counterpart, itemDiff)) {
        return narrowChange(new NodeChange(child, counterpart), itemDiff);
      }
    }
    boolean singleOperandChanged =
        (gold.hasLabel("or") || gold.hasLabel("and")) && itemDiff.nodeChanges().size() == 1;
    return singleOperandChanged ? itemDiff.nodeChanges().getFirst() : displayedChange;
  }

  private static boolean containsAllChanges(Node gold, Node pred, ItemDiff itemDiff) {
    for (NodeChange change : itemDiff.nodeChanges()) {
      if (!containsNode(gold, change.gold()) || !containsNode(pred, change.pred())) {
        return false;
      }
    }
    return true;
  }

  private static boolean containsNode(Node outer, @Nullable Node inner) {
    return inner == null || outer.equals(inner) || outer.isAncestorOf(inner);
  }

  private String formatLocation(NodeChange change) {
    Node item = change.getPresentNode();
    String scopeName = findScopeName(change.pred(), alignment.pred);
    scopeName = scopeName != null ? scopeName : findScopeName(change.gold(), alignment.gold);
    boolean inSetOperation =
        isSetOperation(item) || (item.parent != null && isSetOperation(item.parent));
    String clause =
        inSetOperation
            ? "Set operation"
            : switch (item.role) {
              case INPUT -> "FROM";
              case WHERE -> item.isJoinCondition() ? "ON" : "WHERE";
              case GROUP -> "GROUP BY";
              case ORDER -> "ORDER BY";
              case OUTPUT, DISTINCT -> "SELECT";
              default -> item.role.name();
            };
    if (scopeName != null) {
      return clause + " in `" + Ascii.truncate(scopeName, MAX_TEXT_LENGTH, "...") + "`";
    }
    for (Node ancestor = inSetOperation ? null : item.parent;
        ancestor != null;
        ancestor = ancestor.parent) {
      if (ancestor.parent != null && NodeSimilarity.isBlock(ancestor)) {
        return isSetOperation(ancestor.parent)
            ? clause + " in a branch of " + formatOperator(ancestor.parent)
            : clause + " in a subquery";
      }
    }
    return clause;
  }

  private @Nullable String findScopeName(@Nullable Node item, AlignedTree side) {
    NodeLocator locator = locators.get(side);
    return locator == null || item == null ? null : locator.findScopeName(item);
  }

  private static boolean isSetOperation(Node node) {
    return node.isRelation() && node.element instanceof SetOperation;
  }

  private static String formatOperator(Node setOperation) {
    return Ascii.toUpperCase(setOperation.getLabel());
  }

  private String formatNode(@Nullable Node node, AlignedTree side, boolean oneSided) {
    if (node == null) {
      return "";
    }
    if (oneSided && isSetOperation(node)) {
      Node branch = findUnmatchedBranch(node, side);
      return formatOperator(node) + " " + printRelation(branch, side);
    }
    if (node.role == Role.DISTINCT || node.isRelation()) {
      return printRelation(node, side);
    }
    String prefix =
        oneSided && (node.role == Role.LIMIT || node.role == Role.OFFSET) ? node.role + " " : "";
    NodeLocator locator = locators.get(side);
    String text = locator == null ? null : locator.findText(node);
    if (text != null) {
      return prefix + text;
    }
    if (!node.getSources().isEmpty() && node.getSources().getFirst().role == Role.OUTPUT) {
      // Plans have no aliases, so print the column's first definition.
      return formatNode(node.getSources().getFirst(), side, false);
    }
    SqlPrinter printer = getPrinter(node, side);
    return node.element instanceof SortKey key
        ? printer.print(key.withExpr(inlineDerivedColumns(node.getChildren().getFirst(), side)))
        : prefix + printer.print(inlineDerivedColumns(node, side));
  }

  /** Replaces each derived table column with its defining expression, as plans have no aliases. */
  private static Expr inlineDerivedColumns(Node node, AlignedTree side) {
    Map<Object, Expr> definitions = new HashMap<>();
    for (Node use : side.nodes.subList(node.id, node.id + node.size)) {
      Node definition = use;
      while (!definition.getSources().isEmpty()
          && definition.getSources().getFirst().role == Role.OUTPUT) {
        definition = definition.getSources().getFirst();
      }
      if (!definition.equals(use) && definition.size <= MAX_ITEM_NODES) {
        definitions.put(use.element, (Expr) definition.element);
      }
    }
    return Exprs.rewrite(
        (Expr) node.element,
        expr -> expr instanceof Expr.ColumnRef ? definitions.getOrDefault(expr, expr) : expr);
  }

  /** Returns the right input of EXCEPT, or otherwise an input that has no counterpart. */
  private static Node findUnmatchedBranch(Node setOperation, AlignedTree side) {
    Node unmatchedBranch = setOperation.getChildren().get(1);
    if (setOperation.hasLabel("except")) {
      return unmatchedBranch;
    }
    for (Node input : setOperation.getChildren()) {
      unmatchedBranch =
          input.isRelation() && side.getCounterpart(input) == null ? input : unmatchedBranch;
    }
    return unmatchedBranch;
  }

  /** Returns the printer of the smallest enclosing uncorrelated block, to minimize qualifiers. */
  private SqlPrinter getPrinter(Node node, AlignedTree side) {
    Node scope = node;
    while (scope.parent != null
        && !(scope.element instanceof Select
            && scope.isRelation()
            && isUncorrelated(scope, side))) {
      scope = scope.parent;
    }
    return printers.computeIfAbsent(
        scope, block -> SqlPrinter.createReadable((Plan) block.element));
  }

  private static boolean isUncorrelated(Node block, AlignedTree side) {
    for (Node use : side.nodes.subList(block.id, block.id + block.size)) {
      if (!use.getSources().isEmpty() && !block.isAncestorOf(use.getSources().getFirst())) {
        return false;
      }
    }
    return true;
  }

  private static String truncateSql(String sql, int start) {
    String suffix = start == 0 ? sql : "..." + sql.substring(start);
    return suffix.codePointCount(0, suffix.length()) <= MAX_TEXT_LENGTH
        ? suffix
        : suffix.substring(0, suffix.offsetByCodePoints(0, MAX_TEXT_LENGTH)) + "...";
  }

  /** Prints DISTINCT or a relation. */
  private String printRelation(Node node, AlignedTree side) {
    if (node.role == Role.DISTINCT) {
      return "DISTINCT";
    }
    if (node.element instanceof Source source) {
      return source.join() + " JOIN " + printRelation(node.getChildren().getFirst(), side);
    }
    if (node.element instanceof Plan.Scan scan) {
      return scan.table().name();
    }
    NodeLocator locator = locators.get(side);
    String text = locator == null ? null : locator.findRelationText(node);
    return text != null ? text : "(" + getPrinter(node, side).print((Plan) node.element) + ")";
  }
}
