package dev.relmatch.sql.canonical;

import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.rule.Rule;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the rule firings and plan changes of one query. */
final class RuleTrace {
  private static final int REWRITE_COST = 100;

  private final NormalizationContext session;
  private final Map<String, Integer> firingCounts = new LinkedHashMap<>();
  private int changeCount;

  RuleTrace(NormalizationContext session) {
    this.session = session;
  }

  /**
   * Records a rule attempt. If {@code replacement} is null, resets the used constraints to {@code
   * mark}.
   */
  boolean recordAttempt(Rule rule, @Nullable Object replacement, int mark) {
    if (replacement == null) {
      session.resetConstraints(mark);
      return false;
    }
    firingCounts.merge(rule.getName(), 1, Integer::sum);
    changeCount++;
    session.consumeSteps(REWRITE_COST);
    return true;
  }

  /** Counts a structural change that no rule made. */
  void recordChange() {
    changeCount++;
  }

  int getChangeCount() {
    return changeCount;
  }

  /** Resets {@code changeCount} to {@code savedCount} after changes were discarded. */
  void restoreChangeCount(int savedCount) {
    changeCount = savedCount;
  }

  /** How often each rule fired, in the order of first use. */
  Map<String, Integer> getFiringCounts() {
    return firingCounts;
  }
}
