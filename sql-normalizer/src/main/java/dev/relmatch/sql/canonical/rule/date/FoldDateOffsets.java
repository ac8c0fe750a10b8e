package dev.relmatch.sql.canonical.rule.date;

import dev.relmatch.sql.canonical.metadata.DateArithmetic;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.dialect.DateTruncation;
import dev.relmatch.sql.dialect.Semantics;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Op;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates date arithmetic on constants, and merges constant offsets into one number of days.
 *
 * <pre>
 * CURRENT_DATE - INTERVAL '1 week' + INTERVAL '1 day'
 * CAST(CURRENT_DATE - 6 AS TIMESTAMP)
 * </pre>
 *
 * <p>Every form propagates NULL. Months are merged only from the first day of a month, where no
 * engine clamps the day. An engine that wraps around or returns NULL outside its range of dates is
 * given only constants and the current date, which stay inside that range.
 */
public final class FoldDateOffsets implements ExprRule {

  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call) || (call.op() != Op.FUNCTION && call.op() != Op.CAST)) {
      return null;
    }
    DateArithmetic.Offset offset = DateArithmetic.findOffset(call);
    if (offset == null) {
      return foldConversion(call, context.getSemantics());
    }
    if (!offset.base().type().hasSameFamily(call.type())) {
      return null;
    }
    Expr folded = foldOffset(offset, context.getSemantics());
    return folded == null || context.getOrder().areEqual(folded, call) ? null : folded;
  }

  private static @Nullable Expr foldConversion(Call call, Semantics semantics) {
    DateTruncation truncation = DateArithmetic.findTruncation(call, semantics);
    if (truncation == null || truncation.encoding() != DateTruncation.Encoding.START) {
      Expr date = DateArithmetic.findCastDate(call);
      LocalDate day = date == null ? null : DateArithmetic.findDay(date);
      return day == null ? null : DateArithmetic.createLiteral(day, call.type());
    }
    LocalDate day = DateArithmetic.findDay(truncation.operand());
    if (day != null) {
      return DateArithmetic.createLiteral(
          DateArithmetic.truncateDay(day, truncation.unit()), call.type());
    }
    return call.op() == Op.CAST && semantics.hasStandardDateArithmetic()
        ? DateArithmetic.findCastDate(truncation.operand())
        : null;
  }

  private static @Nullable Expr foldOffset(DateArithmetic.Offset offset, Semantics semantics) {
    Expr base = offset.base();
    LocalDate day = DateArithmetic.findDay(base);
    // A text operand yields text, which has a time of day only if the operand has one.
    if (day != null && base.equals(DateArithmetic.createLiteral(day, base.type()))) {
      LocalDate sum = day.plusMonths(offset.months()).plusDays(offset.days());
      return DateArithmetic.isSupported(sum)
          ? DateArithmetic.createLiteral(sum, base.type())
          : null;
    }
    DateArithmetic.Offset inner = DateArithmetic.findOffset(base);
    if (offset.days() == 0) {
      return inner != null
              && inner.days() == 0
              && inner.base().type().hasSameFamily(base.type())
              && semantics.hasStandardDateArithmetic()
              && isMonthStart(inner.base(), semantics)
          ? DateArithmetic.addOffset(inner.base(), inner.months() + offset.months(), 0)
          : null;
    }
    if (offset.months() != 0) {
      return null;
    }
    Expr date = DateArithmetic.findCastDate(base);
    if (date != null && semantics.hasStandardDateArithmetic()) {
      return DateArithmetic.castToTimestamp(DateArithmetic.addOffset(date, 0, offset.days()));
    }
    if (!base.type().isDate()) {
      return null;
    }
    Expr sum =
        inner != null && inner.months() == 0 && inner.base().type().isDate()
            ? DateArithmetic.addOffset(inner.base(), 0, inner.days() + offset.days())
            : DateArithmetic.addOffset(base, 0, offset.days());
    return semantics.hasStandardDateArithmetic() || DateArithmetic.isBoundedDate(sum) ? sum : null;
  }

  private static boolean isMonthStart(Expr expr, Semantics semantics) {
    DateTruncation truncation = DateArithmetic.findTruncation(expr, semantics);
    return truncation != null && DateArithmetic.getPeriod(truncation.unit()).getMonths() > 0;
  }
}
