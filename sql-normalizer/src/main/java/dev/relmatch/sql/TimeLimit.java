package dev.relmatch.sql;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The time that remains for one pair, enforced cooperatively: long-running loops call {@link
 * #checkCurrent}. Only the innermost limit of a thread consumes time. Not thread-safe.
 */
public final class TimeLimit {
  /** Thrown by {@link #checkCurrent} when no time remains. */
  public static final class ExceededException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private ExceededException() {
      super("the pair exceeded its time limit", null, false, false);
    }
  }

  private static final ScopedValue<TimeLimit> CURRENT = ScopedValue.newInstance();
  private static final Duration UNLIMITED = Duration.ofNanos(Long.MAX_VALUE);

  private long remainingNanos;
  private long resumeNanos;

  public TimeLimit(Duration duration) {
    remainingNanos = TimeUnit.NANOSECONDS.convert(duration);
  }

  /** Runs {@code task} under this limit, and subtracts the elapsed time. */
  public <T> T callWithin(Supplier<T> task) {
    TimeLimit outer = CURRENT.isBound() ? CURRENT.get() : new TimeLimit(UNLIMITED);
    outer.switchTo(this);
    try {
      return ScopedValue.where(CURRENT, this).call(task::get);
    } finally {
      switchTo(outer);
    }
  }

  /** Runs {@code task} with the current limit suspended. */
  public static <T> T callUnlimited(Supplier<T> task) {
    return new TimeLimit(UNLIMITED).callWithin(task);
  }

  /** Returns the time that remains of the current limit; negative once it is exceeded. */
  public static Duration getRemaining() {
    return CURRENT.isBound() ? Duration.ofNanos(CURRENT.get().getRemainingNanos()) : UNLIMITED;
  }

  /**
   * Checks the current limit and the thread's interrupt status.
   *
   * @throws ExceededException if the current limit is exceeded
   * @throws CancellationException if the thread is interrupted
   */
  public static void checkCurrent() {
    checkInterrupted();
    if (CURRENT.isBound() && CURRENT.get().getRemainingNanos() < 0) {
      throw new ExceededException();
    }
  }

  /** Throws {@link CancellationException} if the thread is interrupted; keeps its status set. */
  public static void checkInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("The evaluating thread was interrupted");
    }
  }

  private long getRemainingNanos() {
    return remainingNanos - (System.nanoTime() - resumeNanos);
  }

  private void switchTo(TimeLimit next) {
    remainingNanos = getRemainingNanos();
    next.resumeNanos = System.nanoTime();
  }
}
