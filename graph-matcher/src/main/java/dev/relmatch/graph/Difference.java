package dev.relmatch.graph;

import dev.relmatch.sql.syntax.TextRange;
import org.jspecify.annotations.Nullable;

/**
 * One difference between a prediction and the gold query.
 *
 * @param location the clause, then the enclosing CTE or subquery and, in a query of several lines,
 *     the line: {@code WHERE} or {@code SELECT in `totals`, line 61}
 * @param gold the gold's SQL at that location, or empty if absent; likewise {@code pred}
 * @param goldRange where {@code gold} is in the gold's text; null if it is absent or not written
 *     there, like the columns of a star; likewise {@code predRange}
 */
public record Difference(
    Category category,
    String location,
    String gold,
    String pred,
    @Nullable TextRange goldRange,
    @Nullable TextRange predRange) {
  /** A sentence, such as "WHERE: gold has age >= 34, the prediction has age > 34". */
  public String formatText() {
    if (gold.isEmpty()) {
      return location + ": the prediction adds " + pred;
    }
    return pred.isEmpty()
        ? location + ": the prediction lacks " + gold
        : location + ": gold has " + gold + ", the prediction has " + pred;
  }
}
