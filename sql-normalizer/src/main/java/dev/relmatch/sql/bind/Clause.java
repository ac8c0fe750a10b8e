package dev.relmatch.sql.bind;

/** The clause of a query block that contains an expression. */
enum Clause {
  FROM("FROM"),
  ON("ON"),
  WHERE("WHERE"),
  GROUP_BY("GROUP BY"),
  HAVING("HAVING"),
  SELECT("the select list"),
  QUALIFY("QUALIFY"),
  ORDER_BY("ORDER BY"),
  LIMIT("LIMIT"),
  CHECK("CHECK");

  final String displayName;

  Clause(String displayName) {
    this.displayName = displayName;
  }

  boolean allowsAggregates() {
    return this == HAVING || allowsWindows();
  }

  boolean allowsWindows() {
    return this == SELECT || this == QUALIFY || this == ORDER_BY;
  }
}
