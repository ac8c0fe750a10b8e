package dev.relmatch.exec.witness;

import dev.relmatch.exec.interpreter.CandidateAbortedException;
import dev.relmatch.exec.interpreter.StepBudget;
import dev.relmatch.exec.witness.data.CandidateDatabase;
import dev.relmatch.exec.witness.data.DatabaseShrinker;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reduces a candidate to the smallest database on which the engine confirms a difference. */
final class WitnessReducer {
  /** Shrinking may use this multiple of {@code stepLimit}. */
  static final int SHRINK_BUDGET_FACTOR = 12;

  private final DifferentialOracle oracle;
  private final StepBudget stepBudget;
  private final long stepLimit;
  private final BooleanSupplier deadlineExceeded;
  private WitnessCandidate smallest;

  /** Creates a reducer that uses at most {@code stepLimit} steps per database. */
  WitnessReducer(
      WitnessCandidate initial,
      DifferentialOracle oracle,
      StepBudget stepBudget,
      long stepLimit,
      BooleanSupplier deadlineExceeded) {
    this.smallest = initial;
    this.oracle = oracle;
    this.stepBudget = stepBudget;
    this.stepLimit = stepLimit;
    this.deadlineExceeded = deadlineExceeded;
  }

  /**
   * Returns the confirmed difference, or null if there is none or it cannot be simpler than {@code
   * best}.
   */
  @Nullable WitnessCandidate reduce(@Nullable WitnessCandidate best) {
    WitnessCandidate initial = smallest;
    if (initial.results() != null) {
      return shrink(initial, this::confirmDifference);
    }
    if (initial.conclusive()) {
      WitnessCandidate predicted = shrink(initial, this::predictConclusiveDifference);
      if (!predicted.isSimplerThan(best)) {
        return null;
      }
      WitnessCandidate confirmed = confirmDifference(predicted.database());
      if (confirmed != null || predicted.equals(initial)) {
        return confirmed;
      }
    }
    // The engine must confirm each step from here; the interpreter is a cheap prefilter.
    WitnessCandidate confirmed = confirmDifference(initial.database());
    return confirmed == null
        ? null
        : shrink(
            confirmed,
            database -> predictDifference(database) == null ? null : confirmDifference(database));
  }

  /** Returns the smallest database found on which the prediction still fails. */
  WitnessCandidate reducePredError() {
    return shrink(smallest, oracle::confirmPredError);
  }

  private WitnessCandidate shrink(
      WitnessCandidate start, Function<CandidateDatabase, @Nullable WitnessCandidate> evaluator) {
    smallest = start;
    DatabaseShrinker.shrink(
        start.database(),
        candidate -> {
          WitnessCandidate difference =
              deadlineExceeded.getAsBoolean() ? null : evaluator.apply(candidate);
          if (difference == null || smallest.isSimplerThan(difference)) {
            return false;
          }
          smallest = difference;
          return true;
        },
        SHRINK_BUDGET_FACTOR * stepLimit);
    return smallest;
  }

  private @Nullable WitnessCandidate predictConclusiveDifference(CandidateDatabase database) {
    WitnessCandidate predicted = predictDifference(database);
    return predicted != null && predicted.conclusive() ? predicted : null;
  }

  private @Nullable WitnessCandidate predictDifference(CandidateDatabase database) {
    stepBudget.setRemainingSteps(stepLimit);
    try {
      return oracle.predictDifference(database, null);
    } catch (CandidateAbortedException _) {
      return null;
    }
  }

  private @Nullable WitnessCandidate confirmDifference(CandidateDatabase database) {
    stepBudget.setRemainingSteps(stepLimit);
    return oracle.confirmDifference(database);
  }
}
