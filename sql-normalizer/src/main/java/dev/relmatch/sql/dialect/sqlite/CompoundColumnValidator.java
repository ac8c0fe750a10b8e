package dev.relmatch.sql.dialect.sqlite;

import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Type;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Depending on its plan, SQLite applies one input's affinity to a compound subquery's column, which
 * turns integers into reals or the reverse. Division, text conversion and functions can tell.
 */
final class CompoundColumnValidator {
  private CompoundColumnValidator() {}

  static void validatePlan(Plan root) {
    boolean[] hasMixedColumn = {false};
    Plans.visit(
        root,
        plan ->
            hasMixedColumn[0] |=
                plan instanceof Select select
                    && select.sources().stream()
                        .anyMatch(source -> mixesNumericTypes(source.plan())),
        _ -> {});
    if (hasMixedColumn[0]) {
      Plans.visit(root, _ -> {}, CompoundColumnValidator::validateExpr);
    }
  }

  private static boolean mixesNumericTypes(Plan plan) {
    if (plan instanceof Plan.Shared shared) {
      return mixesNumericTypes(shared.definition());
    }
    return plan instanceof Plan.SetOperation operation
        && IntStream.range(0, plan.types().size())
            .anyMatch(index ->
                operation.inputs().stream()
                        .map(input -> input.types().get(index))
                        .filter(Type::isNumeric)
                        .map(type -> type.isIntegral() ? Type.INTEGER : type.widen())
                        .distinct()
                        .count()
                    > 1);
  }

  private static void validateExpr(Expr expr) {
    if (Stream.of(Op.DIVIDE, Op.CONCAT, Op.LIKE, Op.CAST, Op.FUNCTION)
            .anyMatch(op -> Exprs.isCallOf(expr, op))
        && !expr.type().isReal()
        && Exprs.contains(
            expr, node -> node instanceof Expr.ColumnRef && node.type().isDecimal())) {
      throw PlanningException.ofUnsupported(
          "an expression depends on the affinity of a compound query's mixed column");
    }
  }
}
