package dev.relmatch.sql.canonical.rule.join;

import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites all tests for the null-extended rows of a left join to use one column.
 *
 * <pre>
 * SELECT COUNT(plant.species) FROM bed LEFT JOIN plant USING (bed_id)
 * SELECT COUNT(plant.plant_id) FROM bed LEFT JOIN plant USING (bed_id)
 * </pre>
 *
 * <p>Each of the columns is never NULL in a match and always NULL in a null-extended row.
 */
public final class UnifyPaddingTests implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (Source source : select.sources()) {
      if (source.join() != Join.LEFT || QueryBlocks.hasGroupingSets(select)) {
        continue;
      }
      PredicateContext joinedFacts = context.outer().enterScope(select.sources());
      PredicateContext matchedFacts =
          joinedFacts.withMatchedSource(source).withAssumptions(source.on());
      Expr matchIndicator = Joins.findMatchIndicator(source, joinedFacts);
      UnaryOperator<Expr> rewriter =
          node ->
              node instanceof Aggregate call
                      && matchIndicator != null
                      && isNullExtensionTest(call, source, matchedFacts)
                  ? QueryBlocks.withFilter(call, Logic.createIsNotNull(matchIndicator))
                  : isNullTest(node)
                      ? Exprs.mapChildren(
                          node,
                          child ->
                              matchIndicator != null
                                      && PlanTrees.isColumnOf(child, source)
                                      && matchedFacts.isNonNull(child)
                                  ? matchIndicator
                                  : child)
                      : node;
      Select unified =
          QueryBlocks.mapResults(
              select.withWhere(Exprs.map(select.where(), expr -> Exprs.rewrite(expr, rewriter))),
              expr -> Exprs.rewrite(expr, rewriter));
      if (!context.getOrder().areEqual(unified, select)) {
        return unified;
      }
    }
    return null;
  }

  private static boolean isNullExtensionTest(
      Aggregate call, Source source, PredicateContext matchedFacts) {
    return Logic.rejectsNulls(call.filter(), node -> PlanTrees.isColumnOf(node, source))
        && matchedFacts.impliesCondition(call.filter());
  }

  private static boolean isNullTest(Expr node) {
    return Exprs.isCallOf(node, Op.IS_NULL)
        || (node instanceof Aggregate call
            && FunctionProperties.isCount(call)
            && !call.distinct()
            && PlanTrees.isInteger(call.filter(), 1));
  }
}
