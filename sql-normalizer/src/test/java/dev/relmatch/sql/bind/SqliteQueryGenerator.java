package dev.relmatch.sql.bind;

import java.util.List;
import java.util.Random;

/** Random queries over the SQLite fixture that mix types, affinities, collations and joins. */
final class SqliteQueryGenerator {
  private static final List<String> COLUMNS = List.of("id", "i", "r", "n", "s", "c", "d", "u", "b");
  private static final List<String> CONSTANTS =
      List.of(
          "1", "0", "-1", "10", "2.5", "1.0", "'1'", "'01'", "' 2.5'", "'a'", "'A'", "'2020'",
          "NULL", "TRUE");
  private static final List<String> COMPARISONS = List.of("=", "<>", "<", ">=", "IS", "IS NOT");
  private static final List<String> JOINS = List.of("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN");

  /** Each {@code @} is an expression and each {@code #} a comparison; {@code $} reads table z. */
  private static final List<String> TEMPLATES =
      List.of(
          "@ # @",
          "@ # @",
          "@ # @",
          "@ + @",
          "@ * @",
          "@ / @",
          "@ % @",
          "- @",
          "+ @",
          "@ || @",
          "@ AND @",
          "@ OR @",
          "NOT @",
          "@ IS TRUE",
          "@ IS NOT FALSE",
          "@ IS NULL",
          "@ BETWEEN @ AND @",
          "@ IN (@, @)",
          "@ NOT IN (@)",
          "@ LIKE @",
          "(@, @) < (@, @)",
          "CAST(@ AS TEXT)",
          "CAST(@ AS INTEGER)",
          "CAST(@ AS REAL)",
          "CAST(@ AS DATE)",
          "CASE @ WHEN @ THEN @ END",
          "CASE WHEN @ THEN @ ELSE @ END",
          "coalesce(@, @)",
          "nullif(@, @)",
          "iif(@, @, @)",
          "abs(@)",
          "length(@)",
          "lower(@)",
          "substr(@, 1, 1)",
          "round(@)",
          "typeof(@)",
          "strftime('%Y', @)",
          "date(@)",
          "@ # @ COLLATE NOCASE",
          "@ IN (SELECT $ FROM t z)",
          "@ NOT IN (SELECT $ FROM t z WHERE $ # @)",
          "(SELECT $ FROM t z ORDER BY z.id LIMIT 1)",
          "EXISTS (SELECT 1 FROM t z WHERE $ # @)",
          "@ IN (SELECT $ FROM t z UNION ALL SELECT $ FROM t z)");

  private final Random random;

  SqliteQueryGenerator(long seed) {
    random = new Random(seed);
  }

  String generateQuery() {
    List<String> oneTable = List.of("x");
    List<String> twoTables = List.of("x", "y");
    return switch (random.nextInt(6)) {
      case 0 -> expandTemplate("SELECT @, @ FROM t x", oneTable, 2);
      case 1 -> expandTemplate("SELECT x.id, y.id FROM t x, t y WHERE @ # @", twoTables, 1);
      case 2 ->
          expandTemplate(
                  "SELECT x.id, y.id, w.id FROM t x " + pickRandom(JOINS) + " t y ON @ # @ ",
                  twoTables,
                  0)
              + expandTemplate(
                  pickRandom(JOINS) + " t w ON @ # @ WHERE @ IS NOT NULL",
                  List.of("x", "y", "w"),
                  0);
      case 3 ->
          expandTemplate(
                  "SELECT y.id, q.k FROM (SELECT x.id AS k, @ AS v FROM t x LIMIT 99) q, t y",
                  oneTable,
                  1)
              + expandTemplate(" WHERE q.v # @", List.of("y"), 0);
      case 4 ->
          expandTemplate(
              "SELECT count(DISTINCT @), sum(@), count(*) FROM t x GROUP BY @ # @, x.c",
              oneTable,
              1);
      default ->
          expandTemplate(
              "SELECT x.id FROM t x ORDER BY x." + pickRandom(COLUMNS) + " DESC, @ # @, x.id",
              oneTable,
              1);
    };
  }

  private String expandTemplate(String template, List<String> tables, int depth) {
    StringBuilder sql = new StringBuilder();
    for (int index = 0; index < template.length(); index++) {
      char character = template.charAt(index);
      switch (character) {
        case '@' -> sql.append(generateExpression(tables, depth));
        case '$' -> sql.append(generateExpression(List.of("z"), 0));
        case '#' -> sql.append(pickRandom(COMPARISONS));
        default -> sql.append(character);
      }
    }
    return sql.toString();
  }

  private String generateExpression(List<String> tables, int depth) {
    if (depth > 0 && random.nextInt(4) > 0) {
      return "(" + expandTemplate(pickRandom(TEMPLATES), tables, depth - 1) + ")";
    }
    return random.nextInt(3) == 0
        ? pickRandom(CONSTANTS)
        : pickRandom(tables) + "." + pickRandom(COLUMNS);
  }

  private String pickRandom(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
