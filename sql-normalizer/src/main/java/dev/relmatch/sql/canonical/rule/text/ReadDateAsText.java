package dev.relmatch.sql.canonical.rule.text;

import com.google.common.base.CharMatcher;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.IsoDates;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns date parts of a declared date into substrings, and rounds its bounds to valid dates.
 *
 * <pre>
 * WHERE strftime('%Y', sown) = '2021' AND sown > '2021-06-30'
 * WHERE substr(sown, 1, 4) = '2021' AND sown >= '2021-07-01'
 * </pre>
 *
 * <p>A DATE column holds {@code YYYY-MM-DD}, and a DATETIME has that prefix; a TEXT column has no
 * guaranteed format without a CHECK. Every form propagates NULL.
 */
public final class ReadDateAsText implements ExprRule {
  /** The 1-based position and length of {@code format} within an ISO date. */
  record DatePart(String format, int startPosition, int length) {
    Expr extractFrom(Expr date) {
      return IsoDates.createSubstring(date, startPosition, length);
    }

    boolean isNumeric() {
      return !format.contains("-");
    }
  }

  private static final DatePart DAY = new DatePart("%Y-%m-%d", 1, IsoDates.DATE_LENGTH);

  static final List<DatePart> DATE_PARTS =
      List.of(
          new DatePart("%Y", 1, 4),
          new DatePart("%m", 6, 2),
          new DatePart("%d", 9, 2),
          new DatePart("%Y-%m", 1, 7),
          DAY);

  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call) || call.operands().isEmpty()) {
      return null;
    }
    PredicateContext predicates = context.facts();
    Expr first = call.getOperand(0);
    if (call.op().isComparison()) {
      return call.getOperand(1) instanceof Literal bound
              && bound.type().isText()
              && bound.value() instanceof String text
          ? call.op() == Op.EQ
              ? mergeDateParts(first, text, context)
              : tightenBound(call.op(), first, text, predicates)
          : null;
    }
    if (call.op() != Op.FUNCTION) {
      return null;
    }
    if (FunctionProperties.isCallTo(call, CoreFunctions.DATE_OF) && call.operands().size() == 1) {
      return IsoDates.startsWithIsoDate(first, predicates) ? DAY.extractFrom(first) : null;
    }
    for (DatePart part : DATE_PARTS) {
      if (IsoDates.getStrftimeFormat(call).equals(part.format())
          && IsoDates.startsWithIsoDate(call.getOperand(1), predicates)) {
        return part.extractFrom(call.getOperand(1));
      }
    }
    return context.getOrder().areEqual(call, DAY.extractFrom(first))
            && IsoDates.isIsoDate(first, predicates)
        ? first
        : null;
  }

  /** Combines a month with a known year, or a day with a known month, into one prefix equality. */
  private static @Nullable Expr mergeDateParts(Expr part, String digits, ExprRuleContext context) {
    Expr date =
        FunctionProperties.isCallTo(part, CoreFunctions.SUBSTR)
            ? Exprs.getChildren(part).getFirst()
            : part;
    for (DatePart candidate : DATE_PARTS) {
      if (candidate.startPosition() > 1
          && digits.length() == candidate.length()
          && context.getOrder().areEqual(part, candidate.extractFrom(date))) {
        String prefix = findCommonPrefix(date, candidate.startPosition() - 1, context);
        return prefix == null
            ? null
            : Logic.createEquals(
                IsoDates.createSubstring(date, 1, prefix.length() + digits.length()),
                Literal.of(prefix + digits));
      }
    }
    return null;
  }

  /**
   * Returns the prefix of {@code date}, of {@code length} characters ending in a hyphen, that the
   * assumed predicates imply.
   */
  private static @Nullable String findCommonPrefix(Expr date, int length, ExprRuleContext context) {
    for (Expr assumed : context.facts().getAssumptions()) {
      if (assumed instanceof Call bound
          && bound.op() == Op.GE
          && context.getOrder().areEqual(bound.getOperand(0), date)
          && bound.getOperand(1) instanceof Literal literal
          && literal.value() instanceof String text
          && text.length() == IsoDates.DATE_LENGTH
          && text.charAt(length - 1) == '-'
          && IsoDates.startsWithIsoDate(date, context.facts())) {
        String upperBound = findFirstDay(text.substring(0, length - 1) + '.', false);
        if (upperBound != null
            && context
                .facts()
                .impliesCondition(Exprs.createPredicate(Op.LT, date, Literal.of(upperBound)))) {
          return text.substring(0, length);
        }
      }
    }
    return null;
  }

  private static @Nullable Expr tightenBound(
      Op op, Expr date, String bound, PredicateContext predicates) {
    if (op == Op.NE || !CharMatcher.ascii().matchesAllOf(bound)) {
      return null;
    }
    boolean exclusive = op == Op.GT || op == Op.LE;
    // A time of day may follow, unless the comparison is decided before it.
    boolean decidedByDatePrefix =
        bound.length() < IsoDates.DATE_LENGTH
            || (bound.length() == IsoDates.DATE_LENGTH && !exclusive);
    if (!(decidedByDatePrefix
        ? IsoDates.startsWithIsoDate(date, predicates)
        : IsoDates.isIsoDate(date, predicates))) {
      return null;
    }
    String day = findFirstDay(bound, exclusive);
    return day == null || (day.equals(bound) && !exclusive)
        ? null
        : Exprs.createPredicate(op == Op.GT || op == Op.GE ? Op.GE : Op.LT, date, Literal.of(day));
  }

  /**
   * Returns the first ISO date in the years 0000 to 9999 that is at least {@code bound} as text, or
   * greater if {@code exclusive}.
   */
  private static @Nullable String findFirstDay(String bound, boolean exclusive) {
    long low = LocalDate.of(0, 1, 1).toEpochDay();
    long end = LocalDate.of(10_000, 1, 1).toEpochDay();
    long high = end;
    while (low < high) {
      long middle = Math.floorDiv(low + high, 2);
      int order = LocalDate.ofEpochDay(middle).toString().compareTo(bound);
      if (order > 0 || (order == 0 && !exclusive)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low == end ? null : LocalDate.ofEpochDay(low).toString();
  }
}
