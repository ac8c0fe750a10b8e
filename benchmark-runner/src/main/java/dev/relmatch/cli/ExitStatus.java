package dev.relmatch.cli;

/** The exit codes of the command. */
public final class ExitStatus {
  /** Success; for {@code compare}, equivalent. */
  public static final int SUCCESS = 0;

  /** Not equivalent, or a gate failed. */
  public static final int FAILED = 1;

  /** Bad input or usage, or a file that cannot be read or written. */
  public static final int BAD_INPUT = 2;

  /** {@code compare} could not decide. */
  public static final int UNDECIDED = 3;

  /** An internal error, distinct from every verdict's exit code. */
  public static final int INTERNAL_ERROR = 70;

  /** Interrupted: 128 + SIGINT, as shells report Ctrl-C. */
  public static final int INTERRUPTED = 130;

  private ExitStatus() {}
}
