package dev.relmatch.sql.canonical.rule.subquery;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Scalar;
import dev.relmatch.sql.plan.Expr.Subquery;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plan.SetOperation.Kind;
import dev.relmatch.sql.plan.Select;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a subquery that is empty or has no FROM, and hoists out of an EXISTS the conditions that
 * do not reference its sources.
 *
 * <pre>
 * WHERE height > (SELECT 10) AND EXISTS (SELECT COUNT(*) FROM bed)
 * WHERE height > 10
 * </pre>
 *
 * <p>Over no rows EXISTS and IN are false, even for NULL, and a scalar is NULL. An aggregate
 * without GROUP BY always has a row.
 */
public final class SimplifySubquery implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Subquery subquery) || !(subquery.plan() instanceof Select select)) {
      return null;
    }
    if (context.getSession().isForProof() && QueryBlocks.isEmpty(select)) {
      return expr instanceof Scalar ? Literal.NULL : Literal.FALSE;
    }
    return switch (subquery) {
      case Scalar _ ->
          QueryBlocks.isSelectProjectJoin(select) && select.sources().isEmpty()
              ? Logic.createCase(
                  Exprs.createAnd(select.where()),
                  select.outputs().getFirst(),
                  Literal.NULL,
                  expr.type())
              : null;
      case Exists _ -> simplifyExists(select, context);
      case Expr.Some _ -> null;
    };
  }

  private static @Nullable Expr simplifyExists(Select select, ExprRuleContext context) {
    if (QueryBlocks.returnsExactlyOneRow(select)) {
      return Literal.TRUE;
    }
    if (!QueryBlocks.isSelectProjectJoin(select)) {
      return context.getSession().isForProof() ? rewriteSingleGroupExists(select, context) : null;
    }
    if (select.sources().isEmpty()) {
      return Exprs.createPredicate(Op.IS, Exprs.createAnd(select.where()), Literal.TRUE);
    }
    return context.getSession().isForProof() ? splitExists(select, context) : null;
  }

  /** Rewrites EXISTS over at most one group as a scalar aggregation that evaluates HAVING. */
  private static @Nullable Expr rewriteSingleGroupExists(Select select, ExprRuleContext context) {
    List<Expr> keys = QueryBlocks.getGroupKeys(select);
    if (select.having().isEmpty()
        || !QueryBlocks.hasIndependentRows(select)
        || !(QueryBlocks.isScalarAggregate(select)
            || (keys.size() == 1 && keys.getFirst() instanceof Literal))) {
      return null;
    }
    Expr hasRows =
        Exprs.createPredicate(Op.GT, QueryBlocks.createCount(Literal.TRUE), Literal.of(0));
    Expr havingCondition =
        Exprs.createAnd(
            PlanTrees.concat(select.having(), keys.isEmpty() ? List.of() : List.of(hasRows)));
    Select scalarAggregation =
        Select.of(select.sources(), select.where(), List.of(havingCondition))
            .withGrouping(Grouping.of(List.of()));
    return DeterminismEvaluator.hasBareColumn(scalarAggregation, context.facts())
        ? null
        : Exprs.createPredicate(Op.IS, new Scalar(scalarAggregation), Literal.TRUE);
  }

  private static @Nullable Expr splitExists(Select select, ExprRuleContext context) {
    for (int index = 0; index < select.where().size(); index++) {
      Expr condition = select.where().get(index);
      if (!PlanTrees.referencesAnySource(PlanTrees.findFreeColumns(condition), select.sources())
          && context.isSafeToEvaluate(condition)) {
        return Logic.createAnd(
            Exprs.createPredicate(Op.IS, condition, Literal.TRUE),
            new Exists(select.withWhere(PlanTrees.withoutElement(select.where(), index))));
      }
    }
    if (QueryBlocks.unwrapIdentityProjection(
                select.withOutputs(QueryBlocks.getColumns(select.sources().getFirst())))
            instanceof SetOperation union
        && union.kind() == Kind.UNION) {
      return Exprs.createOr(union.inputs().stream().<Expr>map(Exists::new).toList());
    }
    return null;
  }
}
