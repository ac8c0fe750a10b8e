package dev.relmatch.sql.canonical.rule.scalar;

import dev.relmatch.sql.canonical.metadata.DomainAnalyzer;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.RealArithmetic;
import dev.relmatch.sql.canonical.metadata.Restriction;
import dev.relmatch.sql.canonical.metadata.ValueSet;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes a guard against division by zero where the division itself returns NULL.
 *
 * <pre>
 * SELECT plant_id / NULLIF(height, 0)
 * SELECT plant_id / height
 * </pre>
 *
 * <p>The guarded form must be NULL for a zero divisor, and so must the dialect's division. A NULL
 * divisor yields NULL in both.
 */
public final class RemoveZeroGuard implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call) || !context.getSemantics().returnsNullOnDivisionByZero()) {
      return null;
    }
    if (call.op() == Op.DIVIDE) {
      Expr divisor = RealArithmetic.unwrapCast(call.getOperand(1));
      ZeroGuard guard = ZeroGuard.of(divisor, context);
      if (guard == null || !guard.guardsDivisor(guard.value(), context)) {
        return null;
      }
      Expr unguardedDivisor =
          Exprs.isCallOf(call.getOperand(1), Op.CAST)
              ? Exprs.mapChildren(call.getOperand(1), _ -> guard.value())
              : guard.value();
      return new Call(Op.DIVIDE, "", List.of(call.getOperand(0), unguardedDivisor), call.type());
    }
    ZeroGuard guard = ZeroGuard.of(call, context);
    return guard != null
            && Logic.propagatesNull(
                guard.value(),
                node ->
                    node instanceof Call division
                        && division.op() == Op.DIVIDE
                        && guard.guardsDivisor(division.getOperand(1), context))
        ? guard.value()
        : null;
  }

  /**
   * A CASE that is NULL where {@code term} is zero, and {@code value} where it is another number.
   */
  private record ZeroGuard(Expr term, Expr value) {
    static @Nullable ZeroGuard of(Expr expr, ExprRuleContext context) {
      if (!(expr instanceof Call call) || call.op() != Op.CASE || call.operands().size() != 3) {
        return null;
      }
      boolean nullFirst = PlanTrees.isNull(call.getOperand(1));
      Restriction restriction =
          nullFirst || PlanTrees.isNull(call.getOperand(2))
              ? Restriction.of(call.getOperand(0), context.getSession())
              : null;
      if (restriction == null || !restriction.term().type().isNumeric()) {
        return null;
      }
      ValueSet nullifiedValues =
          nullFirst ? restriction.values() : restriction.values().complement();
      ValueSet safeValues = ValueSet.union(List.of(nullifiedValues.complement(), ValueSet.ZERO));
      return DomainAnalyzer.isContainedIn(restriction.term(), safeValues, context.facts())
          ? new ZeroGuard(restriction.term(), call.getOperand(nullFirst ? 2 : 1))
          : null;
    }

    boolean guardsDivisor(Expr divisor, ExprRuleContext context) {
      return context
          .getOrder()
          .areEqual(RealArithmetic.unwrapCast(term), RealArithmetic.unwrapCast(divisor));
    }
  }
}
