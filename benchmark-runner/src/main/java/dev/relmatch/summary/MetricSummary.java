package dev.relmatch.summary;

import com.google.common.primitives.ImmutableDoubleArray;
import dev.relmatch.Result;
import dev.relmatch.Verdict;
import dev.relmatch.stats.LabelledScores;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The agreement of one metric's scores with the verdicts and the labels. */
public final class MetricSummary {
  private final MetricInfo info;
  private final ImmutableDoubleArray.Builder positiveScores = ImmutableDoubleArray.builder();
  private final ImmutableDoubleArray.Builder negativeScores = ImmutableDoubleArray.builder();
  private @Nullable LabelledScores labelledScores;
  private int acceptedCount;
  private int acceptedButRefutedCount;
  private int rejectedButProvedCount;
  private int rejectedButUnknownCount;
  private int failedGoldCount;
  private int emptyGoldCount;
  private int fallbackCount;
  private String missingScoreReason = "";

  MetricSummary(MetricInfo info) {
    this.info = info;
  }

  void add(Result result, @Nullable Boolean label) {
    failedGoldCount += result.details().containsKey(getName() + ".gold_failed") ? 1 : 0;
    emptyGoldCount += result.details().containsKey(getName() + ".gold_empty") ? 1 : 0;
    fallbackCount += result.details().containsKey(getName() + ".fallback") ? 1 : 0;
    Double score = result.scores().get(getName());
    if (score == null) {
      missingScoreReason =
          missingScoreReason.isEmpty()
              ? result.notes().getOrDefault(getName(), "")
              : missingScoreReason;
      return;
    }
    if (score >= info.threshold()) {
      acceptedCount++;
      acceptedButRefutedCount += result.verdict() == Verdict.DIFFERENT ? 1 : 0;
    } else {
      rejectedButProvedCount += result.verdict() == Verdict.EQUIVALENT ? 1 : 0;
      rejectedButUnknownCount += result.verdict() == Verdict.UNKNOWN ? 1 : 0;
    }
    if (label != null) {
      (label ? positiveScores : negativeScores).add(score);
      labelledScores = null;
    }
  }

  public MetricInfo getInfo() {
    return info;
  }

  public String getName() {
    return info.name();
  }

  /** Returns the mean over a run or a slice. A leaderboard metric counts a missing score as 0. */
  public double computeMean(Tally tally) {
    return info.leaderboard() && tally.getScoredCount(getName()) > 0
        ? tally.computeMeanWithMissingAsZero(getName())
        : tally.computeMean(getName());
  }

  /** Returns the number of pairs whose score is at least the threshold. */
  public int getAcceptedCount() {
    return acceptedCount;
  }

  /** Returns the number of accepted pairs that a witness refutes. */
  public int getAcceptedButRefutedCount() {
    return acceptedButRefutedCount;
  }

  /** Returns the number of proved pairs whose score is below the threshold. */
  public int getRejectedButProvedCount() {
    return rejectedButProvedCount;
  }

  /** Returns the number of pairs with an unknown verdict whose score is below the threshold. */
  public int getRejectedButUnknownCount() {
    return rejectedButUnknownCount;
  }

  /** Returns the number of golds that failed on the user's data. */
  public int getFailedGoldCount() {
    return failedGoldCount;
  }

  /** Returns the number of golds that returned no rows on the user's data. */
  public int getEmptyGoldCount() {
    return emptyGoldCount;
  }

  /** Returns the number of scores that are lower bounds, because an input score is missing. */
  public int getFallbackCount() {
    return fallbackCount;
  }

  /** Returns the reason for the first missing score; empty if no score is missing. */
  public String getMissingScoreReason() {
    return missingScoreReason;
  }

  /** The scores of the labelled pairs, if both labels occur among those that have a score. */
  public Optional<LabelledScores> getLabelledScores() {
    if (labelledScores == null
        && !positiveScores.build().isEmpty()
        && !negativeScores.build().isEmpty()) {
      labelledScores =
          new LabelledScores(positiveScores.build().toArray(), negativeScores.build().toArray());
    }
    return Optional.ofNullable(labelledScores);
  }
}
