package dev.relmatch.sql.canonical.metadata;

/** Aborts a normalization or proof that exceeds its step limit. Every completed step is sound. */
public final class BudgetExceededException extends RuntimeException {
  private static final long serialVersionUID = 1;

  BudgetExceededException() {
    super("normalization step limit exceeded", null, false, false);
  }
}
