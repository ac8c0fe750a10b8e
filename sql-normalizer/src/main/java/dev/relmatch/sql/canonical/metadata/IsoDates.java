package dev.relmatch.sql.canonical.metadata;

import com.google.common.base.Ascii;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Type;

/**
 * Detects columns that contain ISO 8601 text, in a dialect that stores dates as text. The format
 * implied by a declared type is recorded as a CHECK, so that real data can be validated against it.
 */
public final class IsoDates {
  public static final int DATE_LENGTH = 10;

  private IsoDates() {}

  /** Whether every value is a valid {@code YYYY-MM-DD}. */
  public static boolean isIsoDate(Expr expr, PredicateContext facts) {
    return matchesIsoDate(expr, true, facts);
  }

  /** Whether every value starts with a valid {@code YYYY-MM-DD}, which is its day. */
  public static boolean startsWithIsoDate(Expr expr, PredicateContext facts) {
    return matchesIsoDate(expr, true, facts) || matchesIsoDate(expr, false, facts);
  }

  private static boolean matchesIsoDate(Expr expr, boolean fullMatch, PredicateContext facts) {
    NormalizationContext session = facts.getSession();
    if (!(expr instanceof ColumnRef column)
        || !column.type().isText()
        || !session.getSemantics().isDynamicallyTyped()) {
      return false;
    }
    Source source = facts.findSource(column.source());
    if (source == null || !(source.plan() instanceof Scan scan)) {
      return false;
    }
    Expr checkedColumn = new ColumnRef(0, column.index(), Type.TEXT);
    Expr date = FunctionProperties.createCall(CoreFunctions.DATE_OF, Type.TEXT, checkedColumn);
    Expr check =
        Exprs.createPredicate(
            Op.IS,
            fullMatch ? checkedColumn : createSubstring(checkedColumn, 1, DATE_LENGTH),
            date);
    String declaredType =
        Ascii.toLowerCase(scan.table().columns().get(column.index()).declaredType());
    boolean guaranteed =
        (fullMatch
                ? declaredType.equals("date")
                : declaredType.equals("datetime") || declaredType.equals("timestamp"))
            || session.getChecks(scan.table()).stream()
                .anyMatch(declaredCheck ->
                    session
                        .getOrder()
                        .areEqual(session.getOrder().sortOperands(declaredCheck), check));
    if (guaranteed) {
      session.recordConstraint(new Constraint.Check(scan.table(), check));
    }
    return guaranteed;
  }

  public static Expr createSubstring(Expr text, int from, int length) {
    return FunctionProperties.createCall(
        CoreFunctions.SUBSTR, Type.TEXT, text, Literal.of(from), Literal.of(length));
  }

  /** The format of {@code strftime(format, value)}; empty for any other expression. */
  public static String getStrftimeFormat(Expr expr) {
    return expr instanceof Call call
            && FunctionProperties.isCallTo(call, CoreFunctions.STRFTIME)
            && call.operands().size() == 2
            && call.getOperand(0) instanceof Literal literal
            && literal.value() instanceof String format
        ? format
        : "";
  }
}
