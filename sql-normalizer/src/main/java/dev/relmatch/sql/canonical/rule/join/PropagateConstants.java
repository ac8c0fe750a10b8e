package dev.relmatch.sql.canonical.rule.join;

import dev.relmatch.sql.canonical.metadata.ComparableConstant;
import dev.relmatch.sql.canonical.metadata.DependencyClosure;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source.Join;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a column with the constant to which WHERE equates it.
 *
 * <pre>
 * SELECT height + 1 FROM plant WHERE height = 10 AND plant_id > height
 * SELECT 11 FROM plant WHERE height = 10 AND plant_id > 10
 * </pre>
 *
 * <p>The constant must be the identical value, not 1.0 for 1, unless it is only compared. Outside
 * the aggregates of an ungrouped block the column is NULL when no row passes, so it stays.
 */
public final class PropagateConstants implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (QueryBlocks.hasGroupingSets(select) || QueryBlocks.hasJoin(select, Join.FULL)) {
      return null;
    }
    for (int index = 0; index < select.where().size(); index++) {
      if (select.where().get(index) instanceof Call call
          && call.op() == Op.EQ
          && call.getOperand(0) instanceof ColumnRef column
          && call.getOperand(1) instanceof Literal constant) {
        PredicateContext facts = context.outer().enterScope(select.sources());
        ComparableConstant comparable = ComparableConstant.of(constant);
        if (comparable != null
            && comparable.isComparableWith(column, Op.EQ, context.getSession().getSemantics())
            && !facts.isNullExtended(column.source())) {
          Select withoutEquality =
              select.withWhere(PlanTrees.withoutElement(select.where(), index));
          Select replaced = propagateConstant(withoutEquality, column, constant, facts);
          if (!context.getOrder().areEqual(replaced, withoutEquality)) {
            return QueryBlocks.addFilter(replaced, List.of(call));
          }
        }
      }
    }
    return null;
  }

  // A column that is a whole output stays, so that blocks with other constants remain comparable.
  private static Select propagateConstant(
      Select select, ColumnRef column, Literal constant, PredicateContext facts) {
    boolean exact = facts.areInterchangeable(column, constant);
    StructuralOrder order = facts.getSession().getOrder();
    UnaryOperator<Expr> operandRewriter =
        node ->
            node instanceof Call call && (exact || DependencyClosure.comparesOperands(call))
                ? Exprs.mapChildren(
                    call, operand -> order.areEqual(operand, column) ? constant : operand)
                : node;
    Select replaced = (Select) Plans.rewrite(select, plan -> plan, operandRewriter);
    return QueryBlocks.isScalarAggregate(select)
        ? select.withSources(replaced.sources()).withWhere(replaced.where())
        : replaced;
  }
}
