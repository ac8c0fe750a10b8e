package dev.relmatch.sql.dialect.typed;

import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Helpers for implementations of {@code Typing.checkPlan}. */
public final class PlanChecks {
  private PlanChecks() {}

  /** Calls {@code visitor} on every block of {@code root}, subqueries included. */
  public static void visitBlocks(Plan root, Consumer<Select> visitor) {
    Plans.visit(
        root,
        plan -> {
          if (plan instanceof Select select) {
            visitor.accept(select);
          }
        },
        _ -> {});
  }

  /** Returns the sources that {@code expr} references and that none of its subqueries declares. */
  public static Set<Integer> findFreeSources(Expr expr) {
    Set<Integer> referenced = new HashSet<>();
    Set<Integer> declared = new HashSet<>();
    Plans.visit(
        expr,
        plan -> {
          if (plan instanceof Select select) {
            select.sources().forEach(source -> declared.add(source.id()));
          }
        },
        node -> {
          if (node instanceof Expr.ColumnRef ref) {
            referenced.add(ref.source());
          }
        });
    referenced.removeAll(declared);
    return referenced;
  }

  /** Throws UNSUPPORTED for {@code feature} if it {@code isPresent}. */
  public static void rejectIf(boolean isPresent, String feature) {
    if (isPresent) {
      throw PlanningException.ofUnsupported(feature);
    }
  }
}
