package dev.relmatch.exec;

import static org.assertj.core.api.Assertions.assertThat;

/** Reads outcomes in tests. */
public final class Outcomes {
  private Outcomes() {}

  /** The rows as text, such as {@code [[1, a]]}, or the cause of the failure. */
  public static String formatOutcome(Outcome outcome) {
    return outcome instanceof Rows rows
        ? rows.rows().toString()
        : ((Outcome.Failure) outcome).cause().name();
  }

  public static Outcome.Failure assertFailure(Outcome outcome) {
    assertThat(outcome).isInstanceOf(Outcome.Failure.class);
    return (Outcome.Failure) outcome;
  }
}
