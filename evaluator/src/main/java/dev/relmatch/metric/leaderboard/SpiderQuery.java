package dev.relmatch.metric.leaderboard;

import com.google.common.collect.ImmutableMultiset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query parsed for Spider's exact set match. Nested queries match only if they are equal.
 *
 * @param sources table names and nested queries
 * @param direction the last direction in ORDER BY, which applies to all keys
 * @param operator the set operator between this block and {@code rightOperand}, or empty
 */
record SpiderQuery(
    boolean distinct,
    List<Value> outputs,
    List<Object> sources,
    Conditions on,
    Conditions where,
    List<Term> groups,
    Conditions having,
    List<Value> order,
    String direction,
    boolean hasLimit,
    String operator,
    @Nullable SpiderQuery rightOperand) {

  /** A column as {@code table.column} or {@code *}, with an optional aggregate. */
  record Term(String aggregate, String column, boolean distinct) {}

  /** One term, or two with an arithmetic operator. Only an output has the outer aggregate. */
  record Value(String aggregate, Term left, String operator, @Nullable Term right) {}

  /** A predicate on {@code value}; {@code arguments} that Spider ignores are empty strings. */
  record Condition(Value value, boolean negated, String operator, List<Object> arguments) {}

  /** Predicates and the AND/OR connectives between them. The grammar allows no parentheses here. */
  record Conditions(List<Condition> predicates, List<String> connectives) {
    static final Conditions NONE = new Conditions(List.of(), List.of());
  }

  /** Returns the first clause that differs from {@code other} by Spider's rules; empty if none. */
  String findMismatchedClause(SpiderQuery other) {
    if (!isSameMultiset(outputs, other.outputs)) {
      return "SELECT";
    }
    if (!isSameMultiset(sources, other.sources)) {
      return "FROM";
    }
    if (!isSameMultiset(where.predicates, other.where.predicates)
        || !Set.copyOf(where.connectives).equals(Set.copyOf(other.where.connectives))) {
      return "WHERE";
    }
    if (!getGroupColumns().equals(other.getGroupColumns())) {
      return "GROUP BY";
    }
    if (groups.isEmpty()
        ? having.predicates.isEmpty() != other.having.predicates.isEmpty()
        : !having.equals(other.having)) {
      return "HAVING";
    }
    if (!order.equals(other.order) || !direction.equals(other.direction)) {
      return "ORDER BY";
    }
    if (hasLimit != other.hasLimit) {
      return "LIMIT";
    }
    if (!collectKeywords().equals(other.collectKeywords())) {
      return "the use of OR, NOT, IN or LIKE";
    }
    if (!operator.equals(other.operator)) {
      return "the set operation";
    }
    return rightOperand == null || other.rightOperand == null
        ? ""
        : rightOperand.findMismatchedClause(other.rightOperand);
  }

  private List<String> getGroupColumns() {
    return groups.stream().map(Term::column).toList();
  }

  /**
   * Collects the uses of OR, NOT, IN and LIKE, the only part of join conditions that is compared.
   */
  private Set<String> collectKeywords() {
    Set<String> keywords = new HashSet<>();
    for (Conditions conditions : List.of(on, where, having)) {
      keywords.addAll(conditions.connectives);
      for (Condition predicate : conditions.predicates) {
        keywords.add(predicate.operator);
        if (predicate.negated) {
          keywords.add("not");
        }
      }
    }
    keywords.retainAll(Set.of("or", "not", "in", "like"));
    return keywords;
  }

  private static boolean isSameMultiset(List<?> left, List<?> right) {
    return ImmutableMultiset.copyOf(left).equals(ImmutableMultiset.copyOf(right));
  }
}
