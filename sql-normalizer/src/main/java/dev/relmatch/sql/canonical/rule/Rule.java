package dev.relmatch.sql.canonical.rule;

/** One rewrite that keeps the set of results that a query allows. Rules hold no state. */
public sealed interface Rule permits ExprRule, BlockRule, SetRule {
  default String getName() {
    return getClass().getSimpleName();
  }
}
