package dev.relmatch.sql.canonical.rule.date;

import dev.relmatch.sql.canonical.metadata.DateArithmetic;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.dialect.Semantics;
import dev.relmatch.sql.dialect.typed.OperatorFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Moves offsets and conversions from a compared date to its bound, which becomes half-open.
 *
 * <pre>
 * WHERE CURRENT_DATE - sown &lt; 7
 * WHERE sown >= CURRENT_DATE - 6
 * </pre>
 *
 * <p>The bound is a constant or relative to the current date, so it is finite and not NULL, and
 * both forms are NULL with the date. Dates have no time component, so {@code > day} is {@code >=
 * day + 1}.
 */
public final class IsolateDate implements ExprRule {
  private static final int MAX_DAY_COUNT = 3660;

  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call) || !call.op().isComparison()) {
      return null;
    }
    Expr left = call.getOperand(0);
    Expr right = call.getOperand(1);
    Expr isolated = isolateLeftOperand(call.op(), left, right, context.getSemantics());
    return isolated != null
        ? isolated
        : isolateLeftOperand(call.op().getCommuted(), right, left, context.getSemantics());
  }

  private static @Nullable Expr isolateLeftOperand(
      Op op, Expr term, Expr bound, Semantics semantics) {
    if (DateArithmetic.isDateTextConversion(term)) {
      Expr date = Exprs.getChildren(term).getFirst();
      LocalDate day =
          DateArithmetic.isDateTextConversion(bound)
              ? DateArithmetic.findDay(Exprs.getChildren(bound).getFirst())
              : null;
      return day == null || !date.type().isDate()
          ? null
          : Exprs.createPredicate(op, date, DateArithmetic.createLiteral(day, Type.DATE));
    }
    if (FunctionProperties.isCallTo(term, OperatorFunctions.DAYS_BETWEEN)) {
      return isolateInDifference(op, (Call) term, bound);
    }
    Expr castDate = DateArithmetic.findCastDate(term);
    if (castDate != null && semantics.hasStandardDateArithmetic()) {
      LocalDate day = DateArithmetic.findDay(bound);
      Expr boundDate =
          day == null
              ? DateArithmetic.findCastDate(bound)
              : DateArithmetic.createLiteral(day, Type.DATE);
      return boundDate == null ? null : Exprs.createPredicate(op, castDate, boundDate);
    }
    if (!term.type().isDate()
        || !DateArithmetic.isBoundedDate(bound)
        || DateArithmetic.isBoundedDate(term)) {
      return null;
    }
    DateArithmetic.Offset offset = DateArithmetic.findOffset(term);
    if (offset != null
        && offset.months() == 0
        && offset.base().type().isDate()
        && semantics.hasStandardDateArithmetic()) {
      return Exprs.createPredicate(
          op, offset.base(), DateArithmetic.addOffset(bound, 0, -offset.days()));
    }
    // TurnYearIntoRange shifts a literal bound.
    return (op == Op.GT || op == Op.LE) && !(bound instanceof Literal)
        ? Exprs.createPredicate(
            op == Op.GT ? Op.GE : Op.LT, term, DateArithmetic.addOffset(bound, 0, 1))
        : null;
  }

  private static @Nullable Expr isolateInDifference(Op op, Call difference, Expr dayCount) {
    Expr end = difference.getOperand(0);
    Expr start = difference.getOperand(1);
    if (!(dayCount instanceof Literal(Long days, _))
        || Math.abs((double) days) > MAX_DAY_COUNT
        || !end.type().isDate()
        || !start.type().isDate()) {
      return null;
    }
    if (DateArithmetic.isBoundedDate(end)) {
      return Exprs.createPredicate(
          op.getCommuted(), start, DateArithmetic.addOffset(end, 0, -days.intValue()));
    }
    return DateArithmetic.isBoundedDate(start)
        ? Exprs.createPredicate(op, end, DateArithmetic.addOffset(start, 0, days.intValue()))
        : null;
  }
}
