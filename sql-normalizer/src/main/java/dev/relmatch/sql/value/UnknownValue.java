package dev.relmatch.sql.value;

/**
 * A value that the engine computes without an error but that is not known; it may be NULL. It can
 * be output, but not compared or tested. The interpreter never passes it to an evaluator.
 */
public enum UnknownValue {
  INSTANCE;

  @Override
  public String toString() {
    return "(not computed)";
  }
}
