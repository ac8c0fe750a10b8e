package dev.relmatch.exec.interpreter;

/** Counts steps, to bound a search deterministically. A step is about one operator evaluation. */
public final class StepBudget {
  private long stepCount;
  private long limit = Long.MAX_VALUE;

  public long getStepCount() {
    return stepCount;
  }

  /** Sets {@code limit} to {@code stepCount + steps}; {@link #consumeSteps} throws above it. */
  public void setRemainingSteps(long steps) {
    limit = stepCount + steps;
  }

  /** Adds {@code steps} to {@code stepCount} without checking {@code limit}. */
  public void recordSteps(long steps) {
    stepCount += steps;
  }

  /** Returns {@code limit - stepCount}, which is negative once the budget is exhausted. */
  public long getRemainingSteps() {
    return limit - stepCount;
  }

  public void consumeSteps(int steps) {
    stepCount += steps;
    if (stepCount > limit) {
      // Evaluators charge work before they do it, so the steps above the limit are not spent.
      stepCount = Math.max(stepCount - steps, limit + 1);
      throw new CandidateAbortedException(CandidateAbortedException.Reason.RESOURCE_LIMIT);
    }
  }
}
