package dev.relmatch.sql.canonical;

import dev.relmatch.sql.canonical.RandomExprGenerator.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/** Generates random deterministic queries with numeric outputs over {@link TestSchema}. */
final class RandomQueryGenerator {
  private record FromClause(String sql, Scope scope, List<String> where) {}

  private final Random random;
  private final RandomExprGenerator exprs;
  private int aliasCount;

  RandomQueryGenerator(Random random) {
    this.random = random;
    this.exprs = new RandomExprGenerator(random, this);
  }

  String generateQuery() {
    return generateQuery(Scope.EMPTY, 1 + random.nextInt(2), 1 + random.nextInt(2));
  }

  String generateQuery(Scope outer, int columnCount, int depth) {
    if (exprs.drawBoolean(14)) {
      String operator = exprs.pickRandom(" UNION ", " UNION ALL ", " INTERSECT ", " EXCEPT ");
      long sharedSeed = random.nextLong();
      // Sharing a seed gives both sides the same tables, which is where most rules for sets apply.
      random.setSeed(sharedSeed);
      FromClause left = generateFrom(outer, depth);
      random.setSeed(exprs.drawBoolean(50) ? sharedSeed : sharedSeed + 1);
      return generateBlock(left, columnCount, depth)
          + operator
          + generateBlock(generateFrom(outer, depth), columnCount, depth);
    }
    String block = generateBlock(generateFrom(outer, depth), columnCount, depth);
    if (!exprs.drawBoolean(15)) {
      return block;
    }
    String keys = "1" + exprs.pickRandom("", " DESC") + (columnCount > 1 ? ", 2" : "");
    return block
        + " ORDER BY "
        + keys
        + exprs.pickRandom(" LIMIT 1", " LIMIT 1", " LIMIT 2", " LIMIT 1 OFFSET 1");
  }

  String generateScalarQuery(Scope outer, int depth) {
    FromClause from = generateFrom(exprs.drawBoolean(60) ? outer : Scope.EMPTY, depth);
    return exprs.drawBoolean(70)
        ? "SELECT " + exprs.generateAggregate(from.scope(), 0) + formatFromWhere(from)
        : generateBlock(from, 1, depth)
            + " ORDER BY 1"
            + exprs.pickRandom("", " DESC")
            + " LIMIT 1";
  }

  private String generateBlock(FromClause from, int columnCount, int depth) {
    Scope scope = from.scope();
    int kind = random.nextInt(10);
    List<String> keys = new ArrayList<>();
    while (kind < 3 && keys.size() <= random.nextInt(2)) {
      keys.add(exprs.pickJoinColumn(scope));
    }
    List<String> outputs = new ArrayList<>();
    while (outputs.size() < columnCount) {
      String output;
      if (kind < 3 && exprs.drawBoolean(outputs.isEmpty() ? 70 : 20)) {
        output = exprs.pickRandom(keys);
      } else if (kind < 4) {
        output = exprs.generateAggregate(scope, 0);
      } else {
        output = exprs.drawBoolean(6) ? generateWindow(scope) : exprs.generateNumber(scope, depth);
      }
      outputs.add(output + " AS c" + outputs.size());
    }
    String sql =
        "SELECT "
            + exprs.pickRandom("", "", "DISTINCT ")
            + String.join(", ", outputs)
            + formatFromWhere(from);
    if (keys.isEmpty()) {
      return sql;
    }
    sql +=
        " GROUP BY "
            + String.join(", ", keys)
            + (exprs.drawBoolean(15) ? ", " + exprs.pickText(scope) : "");
    String havingOperand =
        exprs.drawBoolean(80) ? exprs.generateAggregate(scope, 0) : exprs.pickRandom(keys);
    return exprs.drawBoolean(60)
        ? sql
        : sql
            + " HAVING "
            + havingOperand
            + exprs.pickComparison()
            + exprs.pickRandom("0", "1", "2");
  }

  private String generateWindow(Scope scope) {
    String partition = exprs.pickRandom("", "PARTITION BY " + exprs.pickJoinColumn(scope));
    return exprs.drawBoolean(50)
        ? exprs.pickRandom("SUM(", "MAX(", "COUNT(")
            + exprs.pickJoinColumn(scope)
            + ") OVER ("
            + partition
            + ")"
        : "RANK() OVER ("
            + partition
            + " ORDER BY "
            + exprs.pickJoinColumn(scope)
            + exprs.pickRandom(")", " DESC)");
  }

  private static String formatFromWhere(FromClause from) {
    return " FROM "
        + from.sql()
        + (from.where().isEmpty() ? "" : " WHERE " + String.join(" AND ", from.where()));
  }

  private FromClause generateFrom(Scope outer, int depth) {
    FromClause first = generateSource(depth);
    StringBuilder sql = new StringBuilder(first.sql());
    Scope scope = first.scope();
    for (int remainingJoins = Math.max(0, random.nextInt(5) - 2);
        remainingJoins > 0;
        remainingJoins--) {
      FromClause next = generateSource(depth);
      String condition = generateJoinCondition(scope, next.scope());
      scope = scope.concat(next.scope());
      sql.append(exprs.drawBoolean(8) ? " FULL" : exprs.pickRandom("", "", " LEFT"))
          .append(" JOIN ")
          .append(next.sql());
      sql.append(" ON ")
          .append(condition)
          .append(exprs.drawBoolean(15) ? " AND " + exprs.generateCondition(scope, 0) : "");
    }
    List<String> where = new ArrayList<>();
    if (!outer.numericColumns().isEmpty()) {
      where.add(generateJoinCondition(outer, scope));
    }
    while (exprs.drawBoolean(42)) {
      where.add(
          exprs.generateCondition(exprs.drawBoolean(30) ? scope.concat(outer) : scope, depth));
    }
    return new FromClause(sql.toString(), scope, where);
  }

  /** Usually generates an equality of two columns with the same name, as in a foreign key join. */
  private String generateJoinCondition(Scope left, Scope right) {
    String column = exprs.pickJoinColumn(right);
    String name = column.substring(column.indexOf('.')).replace("tag", "plant_id");
    List<String> sameNameColumns =
        left.joinColumns().stream().filter(other -> other.endsWith(name)).toList();
    String other =
        sameNameColumns.isEmpty() || exprs.drawBoolean(15)
            ? exprs.pickJoinColumn(left)
            : exprs.pickRandom(sameNameColumns);
    return other
        + (exprs.drawBoolean(85) ? " = " : exprs.pickRandom(" < ", " > ", " IS "))
        + column;
  }

  private FromClause generateSource(int depth) {
    String alias = "t" + aliasCount++;
    if (depth > 0 && exprs.drawBoolean(28)) {
      return createFromClause(
          "(" + generateQuery(Scope.EMPTY, 2, depth - 1) + ")", alias, "c0 c1", "", "c0");
    }
    return switch (random.nextInt(10)) {
      case 0, 1, 2 -> createFromClause("bed", alias, "bed_id area code", "label zone", "bed_id");
      case 3, 4, 5, 6 ->
          createFromClause(
              "plant", alias, "plant_id height bed_id", "species colour sown", "plant_id bed_id");
      case 7, 8 ->
          createFromClause(
              "harvest", alias, "plant_id week grams price", "grade picked_on", "plant_id");
      default -> createFromClause("diary", alias, "bed_id hours", "note tag written", "bed_id");
    };
  }

  private static FromClause createFromClause(
      String sql, String alias, String numericColumns, String textColumns, String joinColumns) {
    Function<String, List<String>> columns =
        names ->
            Stream.of(names.split(" ", -1))
                .filter(name -> !name.isEmpty())
                .map(name -> alias + "." + name)
                .toList();
    return new FromClause(
        sql + " AS " + alias,
        new Scope(
            columns.apply(numericColumns), columns.apply(textColumns), columns.apply(joinColumns)),
        List.of());
  }
}
