package dev.relmatch.summary;

import dev.relmatch.Result;
import dev.relmatch.UnknownCause;
import dev.relmatch.Verdict;
import dev.relmatch.exec.witness.DiffersOn;
import dev.relmatch.stats.Interval;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The verdict counts and score sums of a run or a slice. */
public final class Tally {
  private final Map<Enum<?>, Integer> counts = new HashMap<>();
  private final Map<String, Integer> scoredCounts = new HashMap<>();
  private final Map<String, Double> scoreSums = new HashMap<>();
  private final Map<Enum<?>, Integer> approvedCounts = new HashMap<>();
  private int pairCount;

  public void add(Result result) {
    pairCount++;
    counts.merge(result.verdict(), 1, Integer::sum);
    if (result.approved()) {
      Stream.of(result.verdict(), result.differsOn(), result.cause())
          .filter(Objects::nonNull)
          .forEach(kind -> approvedCounts.merge(kind, 1, Integer::sum));
    }
    if (result.differsOn() != null) {
      counts.merge(result.differsOn(), 1, Integer::sum);
    }
    if (result.cause() != null) {
      counts.merge(result.cause(), 1, Integer::sum);
    }
    result
        .scores()
        .forEach((metric, score) -> {
          if (score != null) {
            scoredCounts.merge(metric, 1, Integer::sum);
            scoreSums.merge(metric, score, Double::sum);
          }
        });
  }

  public int getPairCount() {
    return pairCount;
  }

  public int getCount(Verdict verdict) {
    return counts.getOrDefault(verdict, 0);
  }

  public int getCount(DiffersOn kind) {
    return counts.getOrDefault(kind, 0);
  }

  public int getCount(UnknownCause cause) {
    return counts.getOrDefault(cause, 0);
  }

  /**
   * Returns the number of pairs with a verdict, {@link DiffersOn} or cause that are not approved.
   */
  public int countUnapproved(Enum<?> kind) {
    return counts.getOrDefault(kind, 0) - approvedCounts.getOrDefault(kind, 0);
  }

  public int countApproved() {
    return approvedCounts.getOrDefault(Verdict.DIFFERENT, 0)
        + approvedCounts.getOrDefault(Verdict.UNKNOWN, 0);
  }

  /** Returns the number of unknown pairs that have a prediction and no approval. */
  public int countUnresolved() {
    return countUnapproved(Verdict.UNKNOWN) - getCount(UnknownCause.CALL_FAILED);
  }

  /** Returns {@code count / pairCount}. */
  public double toFraction(int count) {
    return (double) count / pairCount;
  }

  /** False for a run of leaderboard metrics alone, which skips the verdict. */
  public boolean hasVerdicts() {
    return getCount(UnknownCause.NOT_REQUESTED) == 0;
  }

  /** Returns the interval from the proved or approved fraction to that plus the unresolved one. */
  public Interval computeAccuracy() {
    int correctCount = getCount(Verdict.EQUIVALENT) + countApproved();
    return new Interval(toFraction(correctCount), toFraction(correctCount + countUnresolved()));
  }

  /** Returns the number of pairs that have a score for {@code metric}. */
  public int getScoredCount(String metric) {
    return scoredCounts.getOrDefault(metric, 0);
  }

  /** Returns the mean of the non-null scores of {@code metric}; NaN if there is none. */
  public double computeMean(String metric) {
    return scoreSums.getOrDefault(metric, 0.0) / getScoredCount(metric);
  }

  /** Returns the mean with a missing score as 0, as leaderboards and gates define it. */
  public double computeMeanWithMissingAsZero(String metric) {
    return scoreSums.getOrDefault(metric, 0.0) / pairCount;
  }
}
