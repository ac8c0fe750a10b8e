package dev.relmatch;

import dev.relmatch.exec.sandbox.SandboxException;
import dev.relmatch.metric.Judgement;
import dev.relmatch.sql.TimeLimit;

/** Converts an exception to a judgement or message, so that one pair cannot abort a run. */
final class FailureMapper {
  private FailureMapper() {}

  static Judgement toJudgement(Throwable failure) {
    return Judgement.unknown(toUnknownCause(failure), "Not judged: " + describeFailure(failure));
  }

  static UnknownCause toUnknownCause(Throwable failure) {
    return failure instanceof StackOverflowError || failure instanceof TimeLimit.ExceededException
        ? UnknownCause.LIMIT
        : UnknownCause.INTERNAL_ERROR;
  }

  /**
   * Describes {@code failure}, or throws if the thread is interrupted, which may have caused it.
   */
  static String describeFailure(Throwable failure) {
    TimeLimit.checkInterrupted();
    if (failure instanceof StackOverflowError) {
      return "the query is nested too deeply";
    } else if (failure instanceof SandboxException
        || failure instanceof TimeLimit.ExceededException) {
      return String.valueOf(failure.getMessage());
    }
    for (StackTraceElement frame : failure.getStackTrace()) {
      if (!frame.getClassName().startsWith("java.")) {
        return "internal error: " + failure + " at " + frame;
      }
    }
    return "internal error: " + failure;
  }
}
