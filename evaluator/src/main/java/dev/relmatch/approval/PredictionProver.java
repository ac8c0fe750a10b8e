package dev.relmatch.approval;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Verdict;
import java.util.List;

/** Proves two predictions equivalent to each other, with no witness search. Thread-safe. */
public final class PredictionProver {
  private final Evaluator evaluator;

  /** The prover shares the caches of {@code evaluator}, and is valid until that is closed. */
  public PredictionProver(Evaluator evaluator) {
    this.evaluator =
        evaluator.withSettings(evaluator.settings().withMetrics("exact").withBudget(0));
  }

  /**
   * Whether the prediction of {@code pair} is the text {@code otherPred}, or is proved equivalent
   * to it.
   */
  public boolean isEquivalent(Pair pair, String otherPred) {
    return pair.pred().strip().equals(otherPred.strip())
        || evaluator.evaluate(pair.withGolds(List.of(otherPred))).verdict() == Verdict.EQUIVALENT;
  }
}
