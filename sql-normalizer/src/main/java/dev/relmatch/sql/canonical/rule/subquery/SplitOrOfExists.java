package dev.relmatch.sql.canonical.rule.subquery;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plan.SetOperation.Kind;
import dev.relmatch.sql.plan.Select;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns an OR with an EXISTS into a union, in which the EXISTS can become a join.
 *
 * <pre>
 * SELECT label FROM bed WHERE area > 9 OR bed_id IN (SELECT bed_id FROM plant)
 * SELECT label FROM bed WHERE area > 9 UNION SELECT label FROM bed JOIN plant USING (bed_id)
 * </pre>
 *
 * <p>UNION removes duplicates, so the outputs must be unique or duplicates must be irrelevant.
 */
public final class SplitOrOfExists implements BlockRule {
  private static final int MAX_DISJUNCTS = 4;

  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    List<Integer> candidateIndexes = new ArrayList<>();
    for (int index = 0; index < select.where().size(); index++) {
      List<Expr> disjuncts = Exprs.flattenOperands(Op.OR, select.where().get(index));
      if (disjuncts.size() > 1
          && disjuncts.size() <= MAX_DISJUNCTS
          && disjuncts.stream()
              .anyMatch(
                  disjunct -> TurnExistsIntoJoin.findJoinableSubquery(disjunct, select) != null)) {
        candidateIndexes.add(index);
      }
    }
    // Splitting several ORs would multiply the number of union inputs.
    if (candidateIndexes.size() != 1
        || select.grouping() != null
        || !QueryBlocks.hasIndependentRows(select)
        || !DeterminismEvaluator.isDeterministic(select, context.getSession())
        || (context.observesDuplicateRows(select)
            && !UniqueKeys.isUnique(select, select.outputs(), context.deriveRowFacts(select)))) {
      return null;
    }
    int index = candidateIndexes.getFirst();
    List<Plan> inputs = new ArrayList<>();
    for (Expr disjunct : Exprs.getChildren(select.where().get(index))) {
      inputs.add(
          PlanTrees.copyWithFreshIds(
              select.withWhere(PlanTrees.withElement(select.where(), index, disjunct)),
              context.getSession()));
    }
    return QueryBlocks.createSelectAll(
        new SetOperation(Kind.UNION, false, inputs), context.getSession());
  }
}
