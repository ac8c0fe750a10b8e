package dev.relmatch.exec.sandbox;

import dev.relmatch.exec.Outcome;

/** A query that is ready to run in its {@link Sandbox}. */
public interface PreparedQuery extends AutoCloseable {
  /**
   * Runs on the most recently loaded rows. A query that the engine rejects, or that the interpreter
   * has no plan for, always returns {@code REFUSED}.
   *
   * @param stepLimit the maximum number of SQLite virtual machine steps, at about 50,000 per
   *     millisecond; exceeding it returns {@code TIME_LIMIT}. A server converts it to a timeout
   */
  Outcome run(long stepLimit);

  /** Whether any run so far may have read the clock. */
  boolean readsClock();

  @Override
  void close();

  /** A query that always returns {@code failure}. */
  static PreparedQuery ofFailure(Outcome.Failure failure) {
    return new PreparedQuery() {
      @Override
      public Outcome run(long stepLimit) {
        return failure;
      }

      @Override
      public boolean readsClock() {
        return false;
      }

      @Override
      public void close() {}
    };
  }
}
