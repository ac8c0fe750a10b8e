package dev.relmatch.summary;

import dev.relmatch.Result;
import dev.relmatch.suite.AcceptancePolicy;
import org.jspecify.annotations.Nullable;

/** The stage of an agent at which a wrong prediction went wrong. */
public enum FailureStage {
  /** A table or column of the gold was not retrieved. */
  RETRIEVAL,
  /** Everything that the gold references was retrieved. */
  GENERATION;

  /**
   * Returns null unless {@code result} is refuted, not accepted, and has {@code context-recall}.
   */
  public static @Nullable FailureStage of(Result result, AcceptancePolicy acceptance) {
    Double recall = result.scores().get("context-recall");
    if (recall == null || !result.isRefuted() || acceptance.accepts(result)) {
      return null;
    }
    return recall < 1 ? RETRIEVAL : GENERATION;
  }
}
