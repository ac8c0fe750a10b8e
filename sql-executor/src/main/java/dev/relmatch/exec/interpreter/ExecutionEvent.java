package dev.relmatch.exec.interpreter;

/** An event recorded during interpretation, such as a tie at LIMIT. */
public enum ExecutionEvent {
  /** Rows were tied at a LIMIT, at a MIN or MAX that selects rows, or in a window's order. */
  TIE,
  /** Different rows of the result were tied on its first sort key. */
  TIE_IN_RESULT,
  /** An aggregate had no input. */
  EMPTY_AGGREGATE,
  /** An aggregate of an uncorrelated block had no input. */
  EMPTY_UNCORRELATED_AGGREGATE,
  /** A choice was made that could change the number of rows. */
  NONDETERMINISTIC_ROW_COUNT
}
