package dev.relmatch.relax;

import com.google.common.base.Ascii;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.plan.Select;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The rewrite of {@link Relaxation#APPROXIMATE}: {@code uniq(x)} to {@code count(DISTINCT x)}. */
final class ApproximateAggregates {
  private static final Set<String> DISTINCT_COUNTS =
      Set.of("approx_count_distinct", "uniq", "uniqcombined", "uniqcombined64", "uniqhll12");

  /** The name of the exact quantile that takes the same operands. */
  private static final Map<String, String> EXACT_QUANTILES =
      Map.of(
          "percentile_approx", "percentile",
          "quantile", "quantileexact",
          "quantiletdigest", "quantileexact");

  private ApproximateAggregates() {}

  static QueryPair replaceWithExact(QueryPair pair) {
    Map<String, FunctionDefinition> goldAggregates = findAggregates(pair.gold());
    Map<String, FunctionDefinition> predAggregates = findAggregates(pair.pred());
    return goldAggregates.keySet().equals(predAggregates.keySet())
        ? pair
        : new QueryPair(
            replaceAggregates(pair.gold(), predAggregates),
            replaceAggregates(pair.pred(), goldAggregates));
  }

  private static Map<String, FunctionDefinition> findAggregates(Query query) {
    Map<String, FunctionDefinition> aggregates = new HashMap<>();
    Plans.visit(
        query.root(),
        _ -> {},
        expr -> {
          if (expr instanceof Expr.Aggregate aggregate) {
            aggregates.put(Ascii.toLowerCase(aggregate.name()), aggregate.function());
          }
        });
    return aggregates;
  }

  private static Query replaceAggregates(
      Query query, Map<String, FunctionDefinition> otherAggregates) {
    return query.withRoot(
        (Select)
            Plans.rewrite(
                query.root(),
                plan -> plan,
                expr ->
                    expr instanceof Expr.Aggregate aggregate
                        ? replaceAggregate(aggregate, otherAggregates)
                        : expr));
  }

  private static Expr replaceAggregate(
      Expr.Aggregate aggregate, Map<String, FunctionDefinition> otherAggregates) {
    String name = Ascii.toLowerCase(aggregate.name());
    boolean isDistinctCount = DISTINCT_COUNTS.contains(name) && aggregate.operands().size() == 1;
    FunctionDefinition exact =
        isDistinctCount
            ? otherAggregates.getOrDefault(CoreFunctions.COUNT.getName(), CoreFunctions.COUNT)
            : otherAggregates.get(EXACT_QUANTILES.getOrDefault(name, ""));
    return exact == null
        ? aggregate
        : new Expr.Aggregate(
            exact,
            aggregate.operands(),
            isDistinctCount || aggregate.distinct(),
            aggregate.filter(),
            aggregate.order(),
            aggregate.type());
  }
}
