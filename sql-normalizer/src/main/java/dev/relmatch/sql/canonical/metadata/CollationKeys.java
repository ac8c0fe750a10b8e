package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Scalar;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;

/**
 * Detects values that represent an equivalence class of a collation. Two of them can be equal and
 * yet have different text, so one may replace the other only in a comparison.
 */
public final class CollationKeys {
  private CollationKeys() {}

  public static boolean isCollationKey(Expr expr, PredicateContext facts) {
    if (expr.type().isNumeric()) {
      return false;
    }
    return switch (expr) {
      case Literal _ -> false;
      case ColumnRef column -> {
        Source source = facts.findSource(column.source());
        yield source != null && isCollationKey(source.plan(), column.index(), facts);
      }
      case Scalar scalar -> isCollationKey(scalar.plan(), 0, facts);
      case Expr.Call _,
          Expr.Aggregate _,
          Expr.Window _,
          Expr.Exists _,
          Expr.Some _,
          Expr.Lambda _,
          Expr.LambdaParameter _ ->
          Exprs.isCallOf(expr, Op.COLLATE)
              || Exprs.getChildren(expr).stream().anyMatch(child -> isCollationKey(child, facts));
    };
  }

  public static boolean isCollationKey(Plan plan, int column, PredicateContext facts) {
    if (plan instanceof Plan.Shared shared) {
      return isCollationKey(shared.definition(), column, facts);
    }
    if (plan instanceof Select select) {
      facts.getSession().consumeSteps(1);
      return isCollationKey(select.outputs().get(column), facts.enterScope(select.sources()));
    }
    for (Plan input : Plans.getInputs(plan)) {
      if (isCollationKey(input, column, facts)) {
        return true;
      }
    }
    return false;
  }
}
