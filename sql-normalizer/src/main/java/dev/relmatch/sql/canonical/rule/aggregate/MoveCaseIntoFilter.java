package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a CASE without ELSE inside an aggregate into its FILTER.
 *
 * <pre>
 * SELECT SUM(CASE WHEN zone = 'north' THEN area END)
 * SELECT SUM(area) FILTER (WHERE zone = 'north')
 * </pre>
 *
 * <p>COUNT, SUM, AVG, MIN and MAX skip NULLs, so a NULL value and a missing row are equivalent,
 * even if no row is left. For the same reason a filter need not test the operand for NULL.
 */
public final class MoveCaseIntoFilter implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Aggregate call)
        || !FunctionProperties.isSimple(call)
        || call.operands().isEmpty()) {
      return null;
    }
    Expr operand = call.operands().getFirst();
    if (operand instanceof Call caseCall
        && caseCall.op() == Op.CASE
        && caseCall.operands().size() == 3) {
      boolean elseNull = PlanTrees.isNull(caseCall.getOperand(2));
      if (elseNull || PlanTrees.isNull(caseCall.getOperand(1))) {
        Expr condition =
            elseNull ? caseCall.getOperand(0) : Logic.createIsNotTrue(caseCall.getOperand(0));
        Aggregate inner = QueryBlocks.withOperand(call, caseCall.getOperand(elseNull ? 1 : 2));
        return QueryBlocks.withFilter(inner, Logic.createAnd(call.filter(), condition));
      }
    }
    List<Expr> conjuncts = Exprs.splitConjuncts(call.filter());
    for (int index = 0; index < conjuncts.size(); index++) {
      Expr nullTestOperand = Logic.getIsNullOperand(Logic.getNotOperand(conjuncts.get(index)));
      if (nullTestOperand instanceof ColumnRef column && propagatesNull(operand, column, context)) {
        return QueryBlocks.withFilter(
            call, Exprs.createAnd(PlanTrees.withoutElement(conjuncts, index)));
      }
    }
    return null;
  }

  /**
   * If {@code column} is NULL only on null-extended rows, all columns of its source are NULL with
   * it.
   */
  private static boolean propagatesNull(Expr operand, ColumnRef column, ExprRuleContext context) {
    PredicateContext rowFacts = context.facts().getGroupRowFacts();
    Source source = rowFacts.findSource(column.source());
    return Logic.propagatesNull(operand, node -> context.getOrder().areEqual(node, column))
        || (source != null
            && Logic.propagatesNull(operand, node -> PlanTrees.isColumnOf(node, source))
            && rowFacts.withMatchedSource(source).isNonNull(column));
  }
}
