package dev.relmatch.sql.canonical;

import dev.relmatch.sql.canonical.metadata.PlanTrees;
import java.util.List;
import java.util.Random;

/** Random SQL values and conditions over the columns in scope. */
final class RandomExprGenerator {
  /** The columns in scope by type; {@code joinColumns} is a subset of {@code numericColumns}. */
  record Scope(List<String> numericColumns, List<String> textColumns, List<String> joinColumns) {
    static final Scope EMPTY = new Scope(List.of(), List.of(), List.of());

    Scope concat(Scope other) {
      return new Scope(
          PlanTrees.concat(numericColumns, other.numericColumns),
          PlanTrees.concat(textColumns, other.textColumns),
          PlanTrees.concat(joinColumns, other.joinColumns));
    }
  }

  private final Random random;
  private final RandomQueryGenerator queries;

  RandomExprGenerator(Random random, RandomQueryGenerator queries) {
    this.random = random;
    this.queries = queries;
  }

  String pickRandom(String... options) {
    return pickRandom(List.of(options));
  }

  String pickRandom(List<String> options) {
    return options.get(random.nextInt(options.size()));
  }

  boolean drawBoolean(int percent) {
    return random.nextInt(100) < percent;
  }

  String pickJoinColumn(Scope scope) {
    return pickRandom(
        scope.joinColumns().isEmpty() || drawBoolean(15)
            ? scope.numericColumns()
            : scope.joinColumns());
  }

  String pickConstant() {
    return pickRandom("0", "1", "1", "2", "2", "3", "5", "1.5");
  }

  String pickComparison() {
    return pickRandom(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= ");
  }

  String generateNumber(Scope scope, int depth) {
    if (depth <= 0 || drawBoolean(70)) {
      return drawBoolean(40) ? pickJoinColumn(scope) : pickRandom(scope.numericColumns());
    }
    String left = generateNumber(scope, depth - 1);
    String right = drawBoolean(50) ? pickConstant() : generateNumber(scope, depth - 1);
    return switch (random.nextInt(9)) {
      case 0, 1 -> "(" + left + pickRandom(" + ", " - ", " * ", " / ", " * 1.0 / ") + right + ")";
      case 2 -> "COALESCE(" + left + ", " + right + ")";
      case 3 ->
          pickRandom(
              "CAST(" + left + " AS REAL)",
              "CAST(" + left + " AS INTEGER)",
              right + " / NULLIF(" + left + ", 0)");
      case 4 ->
          "IIF("
              + generateCondition(scope, depth - 1)
              + ", "
              + pickRandom(left, "1", "NULL")
              + ", "
              + pickRandom(right, "0", "NULL")
              + ")";
      case 5 -> "(" + generateCondition(scope, depth - 1) + ")";
      case 6 ->
          drawBoolean(50)
              ? pickConstant()
              : "CASE WHEN "
                  + left
                  + pickComparison()
                  + pickConstant()
                  + " THEN "
                  + pickConstant()
                  + " WHEN "
                  + left
                  + pickComparison()
                  + pickConstant()
                  + " THEN "
                  + right
                  + pickRandom("", " ELSE 2")
                  + " END";
      default -> "(" + queries.generateScalarQuery(scope, depth - 1) + ")";
    };
  }

  String pickText(Scope scope) {
    return scope.textColumns().isEmpty() ? "'a'" : pickRandom(scope.textColumns());
  }

  String generateCondition(Scope scope, int depth) {
    int kind = random.nextInt(depth <= 0 ? 8 : 17);
    String not = pickRandom("", "NOT ");
    return switch (kind) {
      case 0, 1 -> generateNumber(scope, depth) + pickComparison() + pickConstant();
      case 2 ->
          generateNumber(scope, depth)
              + pickRandom(pickComparison(), " IS ", " IS NOT ")
              + generateNumber(scope, depth);
      case 3 -> pickRandom(generateNumber(scope, depth), pickText(scope)) + " IS " + not + "NULL";
      case 4 ->
          pickText(scope)
              + pickRandom(pickComparison(), " IS NOT ")
              + pickRandom("'a'", "'b'", "'c'", "'2021'", pickText(scope));
      case 5 ->
          pickJoinColumn(scope)
              + " "
              + not
              + pickRandom("IN (1, 2)", "IN (1, 3, NULL)", "BETWEEN 1 AND 3", "IN (0, 2)");
      case 6 -> pickJoinColumn(scope) + " = " + pickRandom(pickJoinColumn(scope), pickConstant());
      case 7 -> generateTextCondition(pickText(scope));
      case 8, 9 ->
          not
              + "("
              + generateCondition(scope, depth - 1)
              + " OR "
              + generateCondition(scope, depth - 1)
              + ")";
      case 10 ->
          not
              + "("
              + generateCondition(scope, depth - 1)
              + " AND "
              + generateCondition(scope, depth - 1)
              + ")";
      case 11, 12, 13 ->
          pickJoinColumn(scope)
              + " "
              + not
              + "IN ("
              + queries.generateQuery(drawBoolean(25) ? scope : Scope.EMPTY, 1, depth - 1)
              + ")";
      case 14, 15 -> not + "EXISTS (" + queries.generateQuery(scope, 1, depth - 1) + ")";
      default ->
          pickRandom(pickJoinColumn(scope), "0", "1")
              + pickComparison()
              + "("
              + queries.generateScalarQuery(scope, depth - 1)
              + ")";
    };
  }

  private String generateTextCondition(String text) {
    return pickRandom(
        text + " LIKE " + pickRandom("'2021%'", "'a'", "'1'", "'%'", "'A%'"),
        text + " IN ('a', 'b')",
        pickRandom("lower(", "upper(") + text + pickRandom(") = 'a'", ") <> 'A'", ") = '1'"),
        "instr("
            + pickRandom(text, "lower(" + text + ")")
            + pickRandom(", 'a')", ", '1')")
            + pickComparison()
            + pickRandom("0", "1"),
        "CAST(strftime('%Y', " + text + ") AS INTEGER)" + pickComparison() + "2021",
        "date(" + text + ")" + pickComparison() + "'2021-12-31'",
        text + pickComparison() + "'2021-12-31'",
        "substr(" + text + ", 1, 4)" + pickComparison() + "'2021'");
  }

  String generateAggregate(Scope scope, int depth) {
    String value = generateNumber(scope, Math.min(depth, 1));
    String condition = generateCondition(scope, 0);
    return switch (random.nextInt(10)) {
      case 0, 1 -> "COUNT(*)";
      case 2 ->
          "COUNT("
              + pickRandom("", "DISTINCT ")
              + pickRandom(pickJoinColumn(scope), pickText(scope))
              + ")";
      case 3 -> "COUNT(" + pickRandom("", "DISTINCT ") + pickJoinColumn(scope) + ")";
      case 4 ->
          "SUM(CASE WHEN "
              + condition
              + " THEN "
              + pickRandom("1", "1.0", value)
              + pickRandom(" ELSE 0", "")
              + " END)";
      case 5 ->
          pickRandom(
              "COUNT(*) FILTER (WHERE " + condition + ")",
              "SUM(" + condition + ")",
              "COUNT(*) - COUNT(" + value + ")");
      case 6 ->
          generateAggregate(scope, depth)
              + pickRandom(" / ", " * 1.0 / ")
              + generateAggregate(scope, depth);
      default ->
          pickRandom("SUM(", "SUM(", "AVG(", "MIN(", "MAX(", "SUM(DISTINCT ", "TOTAL(")
              + value
              + ")";
    };
  }
}
