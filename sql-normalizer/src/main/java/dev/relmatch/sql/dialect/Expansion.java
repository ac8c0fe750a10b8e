package dev.relmatch.sql.dialect;

/** A construct that the binder expands into comparisons of two values. */
public enum Expansion {
  BETWEEN,
  NOT_BETWEEN,
  IN_LIST,
  SIMPLE_CASE,
  /** A comparison of two row constructors. */
  ROW_COMPARISON,
  /** A row constructor in a list of rows. */
  ROW_IN_LIST
}
