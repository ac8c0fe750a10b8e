package dev.relmatch.sql.canonical.rule.subquery;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Homomorphism;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a comparison with a MIN or MAX into EXISTS.
 *
 * <pre>
 * WHERE area > (SELECT MIN(height) FROM plant)
 * WHERE EXISTS (SELECT 1 FROM plant WHERE area > height)
 * </pre>
 *
 * <p>Neither form is true on empty input, and both skip NULLs. A value that is itself among the
 * aggregated values cannot exceed their MAX, so {@code <>} becomes {@code <} and {@code >=} becomes
 * {@code =}; MIN is symmetric.
 */
public final class TurnExtremeIntoExists implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (int index = 0; index < select.where().size(); index++) {
      if (select.where().get(index) instanceof Call comparison
          && comparison.op().isComparison()
          && comparison.op() != Op.EQ) {
        Select remaining = select.withWhere(PlanTrees.withoutElement(select.where(), index));
        Select rewritten =
            rewriteComparison(
                remaining,
                comparison.getOperand(0),
                comparison.op(),
                comparison.getOperand(1),
                context);
        rewritten =
            rewritten != null
                ? rewritten
                : rewriteComparison(
                    remaining,
                    comparison.getOperand(1),
                    comparison.op().getCommuted(),
                    comparison.getOperand(0),
                    context);
        if (rewritten != null) {
          return rewritten;
        }
      }
    }
    return null;
  }

  private static @Nullable Select rewriteComparison(
      Select select, Expr value, Op op, Expr extreme, PlanRuleContext context) {
    Source source =
        extreme instanceof ColumnRef column
            ? QueryBlocks.findSource(select, column.source())
            : null;
    if (source == null
        || !(source.plan() instanceof Select scalarAggregation)
        || !QueryBlocks.returnsExactlyOneRow(scalarAggregation)
        || !(scalarAggregation.outputs().get(((ColumnRef) extreme).index())
            instanceof Aggregate call)
        || !FunctionProperties.isMinMax(call)
        || !Joins.isCrossJoined(source, select)
        || !QueryBlocks.isInnerOnly(scalarAggregation)
        || scalarAggregation.sources().isEmpty()
        || PlanTrees.referencesSource(value, source.id())
        || !DeterminismEvaluator.isDeterministic(value, context.getSession())) {
      return null;
    }
    Expr aggregateOperand = call.operands().getFirst();
    List<Expr> where =
        PlanTrees.concat(scalarAggregation.where(), Exprs.splitConjuncts(call.filter()));
    Op strictOp = call.function().equals(CoreFunctions.MAX) ? Op.LT : Op.GT;
    if (op == Op.NE || op == strictOp.getNegated()) {
      PredicateContext predicates =
          context.deriveRowFacts(select).withAssumptions(List.of(Logic.createIsNotNull(value)));
      List<Expr> selfMatchConditions =
          PlanTrees.concat(where, List.of(Logic.createEquals(aggregateOperand, value)));
      return Homomorphism.findMapping(
                  scalarAggregation.sources(),
                  selfMatchConditions,
                  List.of(),
                  predicates.getMatchedSources(),
                  predicates)
              == null
          ? null
          : QueryBlocks.addFilter(
              select,
              List.of(Exprs.createPredicate(op == Op.NE ? strictOp : Op.EQ, value, extreme)));
    }
    Select remaining =
        select.withSources(
            PlanTrees.withoutElement(select.sources(), select.sources().indexOf(source)));
    if (op == strictOp.getCommuted()
        || PlanTrees.referencesAnySource(PlanTrees.findColumnRefs(remaining), List.of(source))
        || !Joins.isWellFormed(remaining)) {
      return null;
    }
    Select rows =
        Select.of(
            scalarAggregation.sources(),
            PlanTrees.concat(where, List.of(Exprs.createPredicate(op, value, aggregateOperand))),
            QueryBlocks.NO_OUTPUTS);
    return QueryBlocks.addFilter(remaining, List.of(new Exists(rows)));
  }
}
