package dev.relmatch.sql.canonical.rule;

/** The properties of a plan's result that its consumer observes, from strongest to weakest. */
public enum RequiredSemantics {
  /** The rows and their order. */
  SEQUENCE,
  /** The rows and how often each occurs. */
  BAG,
  /** Which rows occur. */
  SET,
  /** Whether there is a row. */
  EXISTENCE;

  public boolean observesDuplicates() {
    return this == SEQUENCE || this == BAG;
  }
}
