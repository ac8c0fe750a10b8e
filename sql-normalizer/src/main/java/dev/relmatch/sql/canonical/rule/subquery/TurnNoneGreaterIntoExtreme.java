package dev.relmatch.sql.canonical.rule.subquery;

import dev.relmatch.sql.canonical.metadata.Homomorphism;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Scalar;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns NOT EXISTS of a greater value into equality with MAX, and likewise for MIN.
 *
 * <pre>
 * FROM bed b WHERE NOT EXISTS (SELECT 1 FROM bed o WHERE o.area > b.area)
 * FROM bed WHERE area = (SELECT MAX(area) FROM bed)
 * </pre>
 *
 * <p>The value is never NULL and is itself among the subquery's values, so the extreme exists and
 * bounds the value. Both forms skip the subquery's NULLs.
 */
public final class TurnNoneGreaterIntoExtreme implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (int index = 0; index < select.where().size(); index++) {
      if (Logic.getNotOperand(select.where().get(index)) instanceof Exists exists
          && exists.plan() instanceof Select inner
          && QueryBlocks.isSelectProjectJoin(inner)
          && QueryBlocks.isInnerOnly(inner)
          && !inner.sources().isEmpty()) {
        PredicateContext predicates =
            context.deriveRowFacts(
                select.withWhere(PlanTrees.withoutElement(select.where(), index)));
        for (int conjunctIndex = 0; conjunctIndex < inner.where().size(); conjunctIndex++) {
          Expr extreme = toExtremeEquality(inner, conjunctIndex, predicates);
          if (extreme != null) {
            return select.withWhere(PlanTrees.withElement(select.where(), index, extreme));
          }
        }
      }
    }
    return null;
  }

  private static @Nullable Expr toExtremeEquality(
      Select inner, int index, PredicateContext predicates) {
    if (!(inner.where().get(index) instanceof Call comparison)
        || (comparison.op() != Op.LT && comparison.op() != Op.GT)) {
      return null;
    }
    int innerOperandIndex =
        PlanTrees.referencesAnySource(
                PlanTrees.findFreeColumns(comparison.getOperand(0)), inner.sources())
            ? 0
            : 1;
    Expr innerOperand = comparison.getOperand(innerOperandIndex);
    Expr outerOperand = comparison.getOperand(1 - innerOperandIndex);
    Select rows = inner.withWhere(PlanTrees.withoutElement(inner.where(), index));
    List<Expr> selfMatchConditions =
        PlanTrees.concat(rows.where(), List.of(Logic.createEquals(innerOperand, outerOperand)));
    if (outerOperand instanceof Literal
        || PlanTrees.referencesAnySource(PlanTrees.findFreeColumns(outerOperand), inner.sources())
        || Homomorphism.findMapping(
                inner.sources(),
                selfMatchConditions,
                List.of(),
                predicates.getMatchedSources(),
                predicates)
            == null) {
      return null;
    }
    return Logic.createEquals(
        outerOperand,
        new Scalar(
            QueryBlocks.createMinMax(
                rows, innerOperand, (comparison.op() == Op.GT) == (innerOperandIndex == 0))));
  }
}
