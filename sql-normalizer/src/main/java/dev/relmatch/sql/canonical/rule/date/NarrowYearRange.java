package dev.relmatch.sql.canonical.rule.date;

import dev.relmatch.sql.canonical.metadata.DateArithmetic;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Merges a test of the month or quarter into the bounds of one year.
 *
 * <pre>
 * WHERE EXTRACT(YEAR FROM sown) = 2024 AND EXTRACT(MONTH FROM sown) = 3
 * WHERE sown >= DATE '2024-03-01' AND sown &lt; DATE '2024-04-01'
 * </pre>
 *
 * <p>Within one year, each month and quarter is one range. All conjuncts are NULL with the date.
 */
public final class NarrowYearRange implements ExprRule {

  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call and) || and.op() != Op.AND) {
      return null;
    }
    for (Expr conjunct : and.operands()) {
      if (conjunct instanceof Call test
          && test.op() == Op.EQ
          && test.getOperand(0) instanceof Call extract
          && extract.function().equals(CoreFunctions.EXTRACT)
          && extract.getOperand(0) instanceof Literal(String unit, _)
          && (unit.equals("month") || unit.equals("quarter"))
          && test.getOperand(1) instanceof Literal(Long ordinal, _)) {
        Expr value =
            Objects.requireNonNullElse(
                DateArithmetic.findCastDate(extract.getOperand(1)), extract.getOperand(1));
        List<Expr> others = new ArrayList<>(and.operands());
        others.remove(conjunct);
        Expr narrowed = narrowBounds(others, value, unit, ordinal, context);
        if (narrowed != null) {
          return narrowed;
        }
      }
    }
    return null;
  }

  private static @Nullable Expr narrowBounds(
      List<Expr> conjuncts, Expr value, String unit, long ordinal, ExprRuleContext context) {
    int months = DateArithmetic.getPeriod(unit).getMonths();
    if (ordinal < 1
        || ordinal > 12 / months
        || !(value instanceof ColumnRef)
        || !value.type().isTemporal()) {
      return null;
    }
    for (int lower = 0; lower < conjuncts.size(); lower++) {
      LocalDate year =
          conjuncts.get(lower) instanceof Call bound && bound.op() == Op.GE
              ? DateArithmetic.findDay(bound.getOperand(1))
              : null;
      if (year == null
          || year.getDayOfYear() != 1
          || !context.getOrder().areEqual(conjuncts.get(lower), createBound(Op.GE, value, year))) {
        continue;
      }
      int upper =
          context.getOrder().indexOf(conjuncts, createBound(Op.LT, value, year.plusYears(1)));
      if (upper >= 0) {
        LocalDate start = year.plusMonths((ordinal - 1) * months);
        conjuncts.set(lower, createBound(Op.GE, value, start));
        conjuncts.set(upper, createBound(Op.LT, value, start.plusMonths(months)));
        return Exprs.createAnd(conjuncts);
      }
    }
    return null;
  }

  private static Expr createBound(Op op, Expr value, LocalDate day) {
    return Exprs.createPredicate(op, value, DateArithmetic.createLiteral(day, value.type()));
  }
}
