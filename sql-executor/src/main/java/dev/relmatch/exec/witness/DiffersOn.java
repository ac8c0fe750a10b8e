package dev.relmatch.exec.witness;

/** The simplest kind of data on which two queries were observed to differ, simplest first. */
public enum DiffersOn {
  /** The witness needs none of the kinds below. */
  ORDINARY,
  /** The results differ only in how often a row repeats. */
  DUPLICATES,
  /** The witness needs rows tied on a sort key, a minimum or a maximum. */
  TIES,
  /** The witness needs a NULL in a column that neither query tests for NULL. */
  NULLS,
  /** The witness needs an empty table, or an empty input to an aggregate in both queries. */
  EMPTY
}
