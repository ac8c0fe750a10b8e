package dev.relmatch.exec;

/** The result of executing a query: its rows or a failure. */
public sealed interface Outcome permits Rows, Outcome.Failure {
  /** A query that did not finish. */
  record Failure(Cause cause, String message) implements Outcome {
    public static final Failure TIME_LIMIT =
        new Failure(Cause.TIME_LIMIT, "the query ran past its time limit");
  }

  /** Why a query did not finish. */
  enum Cause {
    /** The engine rejects the query, or it is not a single read-only query. */
    REFUSED,
    /** A runtime error on the data. */
    ERROR,
    /** The interpreter cannot tell what the dialect's engine returns on these rows. */
    NOT_MODELLED,
    TIME_LIMIT,
    SIZE_LIMIT,
    /** The database could not be reached or read; independent of the query. */
    UNAVAILABLE
  }
}
