package dev.relmatch.diff;

import com.google.common.collect.BiMap;
import dev.relmatch.run.Run;
import dev.relmatch.summary.Tally;
import java.util.Objects;

/**
 * One of the compared runs.
 *
 * @param name the shortest path suffix that is unique among the runs
 * @param baselineIds maps the id of each matched pair to its id in the baseline
 * @param tally the totals of the pairs common to all runs
 */
record ComparedRun(
    String name,
    Run run,
    PairScoreIndex scoreIndex,
    BiMap<String, String> baselineIds,
    Tally tally) {
  String getBaselineId(String id) {
    return Objects.requireNonNull(baselineIds.get(id), id);
  }

  PairScoreIndex.PairScores getScoresByBaselineId(String baselineId) {
    return scoreIndex.get(Objects.requireNonNull(baselineIds.inverse().get(baselineId)));
  }
}
