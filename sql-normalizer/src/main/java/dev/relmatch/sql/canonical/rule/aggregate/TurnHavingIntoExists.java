package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.Restriction;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a HAVING that only tests whether a group has a matching row into EXISTS.
 *
 * <pre>
 * SELECT zone FROM bed GROUP BY zone HAVING COUNT(*) FILTER (WHERE area > 5) = 0
 * SELECT zone FROM bed EXCEPT SELECT zone FROM bed WHERE area > 5
 * </pre>
 *
 * <p>Each condition tests a count for zero, or compares a MAX or MIN with a constant, and there is
 * no other aggregate. Keys are matched with IS, as NULL keys form a group.
 */
public final class TurnHavingIntoExists implements BlockRule {
  private static final int MAX_CONJUNCTS = 4;

  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    Select withoutHaving = select.withHaving(List.of());
    if (select.having().isEmpty()
        || select.having().size() > MAX_CONJUNCTS
        || QueryBlocks.getGroupKeys(select).isEmpty()
        || !QueryBlocks.getAggregates(withoutHaving).isEmpty()) {
      return null;
    }
    List<Expr> conditions = new ArrayList<>();
    for (Expr conjunct : select.having()) {
      Expr condition = toExists(conjunct, withoutHaving, context);
      if (condition == null) {
        return null;
      }
      conditions.add(condition);
    }
    return DeterminismEvaluator.isDeterministic(
            select.withLimitOffset(null, null), context.getSession())
        ? QueryBlocks.addFilter(withoutHaving, conditions)
        : null;
  }

  private static @Nullable Expr toExists(Expr conjunct, Select select, PlanRuleContext context) {
    NormalizationContext session = context.getSession();
    Restriction restriction = Restriction.of(conjunct, session);
    if (restriction == null
        || !(restriction.term() instanceof Aggregate call)
        || !FunctionProperties.isSimple(call)) {
      return null;
    }
    List<Expr> inputConditions =
        PlanTrees.concat(
            List.of(call.filter()), Exprs.map(call.operands(), Logic::createIsNotNull));
    if (FunctionProperties.isCount(call)) {
      if (restriction.values().containsOnlyCount(0, Long.MAX_VALUE)) {
        return Exprs.createNot(
            QueryBlocks.createGroupExists(select, Exprs.createAnd(inputConditions), session));
      }
      return restriction.values().complement().containsOnlyCount(0, Long.MAX_VALUE)
          ? QueryBlocks.createGroupExists(select, Exprs.createAnd(inputConditions), session)
          : null;
    }
    if (!FunctionProperties.isMinMax(call)
        || !(conjunct instanceof Call comparison)
        || !comparison.op().isComparison()
        || comparison.op() == Op.EQ
        || comparison.op() == Op.NE
        || !(comparison.getOperand(1) instanceof Literal)
        || Exprs.isCallOf(call.operands().getFirst(), Op.COLLATE)) {
      return null;
    }
    Expr rowCondition =
        Exprs.createPredicate(
            comparison.op(), call.operands().getFirst(), comparison.getOperand(1));
    if (call.function().equals(CoreFunctions.MAX)
        == (comparison.op() == Op.GT || comparison.op() == Op.GE)) {
      return QueryBlocks.createGroupExists(
          select, Logic.createAnd(call.filter(), rowCondition), session);
    }
    return context.deriveResultFacts(select).isNonNull(call)
        ? Exprs.createNot(
            QueryBlocks.createGroupExists(select, Logic.negate(rowCondition), session))
        : null;
  }
}
