package dev.relmatch.relax;

import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.plan.Select;
import java.util.function.UnaryOperator;

/** The plans of a gold and a prediction. */
public record QueryPair(Query gold, Query pred) {
  QueryPair withPredRoot(Select root) {
    return new QueryPair(gold, pred.withRoot(root));
  }

  QueryPair mapQueries(UnaryOperator<Query> mapper) {
    return new QueryPair(mapper.apply(gold), mapper.apply(pred));
  }

  /** Returns the prediction's column count minus the gold's. */
  int countExtraColumns() {
    return pred.root().outputs().size() - gold.root().outputs().size();
  }
}
