package dev.relmatch.sql.canonical.rule.set;

import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.canonical.rule.SetRule;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plan.SetOperation.Kind;
import dev.relmatch.sql.plan.Select;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns INTERSECT into EXISTS and EXCEPT into NOT EXISTS.
 *
 * <pre>
 * SELECT bed_id FROM bed EXCEPT SELECT bed_id FROM plant
 * SELECT DISTINCT bed_id FROM bed WHERE NOT EXISTS (SELECT 1 FROM plant WHERE plant.bed_id IS bed.bed_id)
 * </pre>
 *
 * <p>Set operations treat NULLs as equal, so rows are matched with IS, and they remove duplicates,
 * so the result is DISTINCT. The ALL forms depend on multiplicities and are not rewritten.
 */
public final class TurnSetOperationIntoExists implements SetRule {
  @Override
  public @Nullable Plan apply(SetOperation set, PlanRuleContext context) {
    if (set.all() || set.kind() == Kind.UNION) {
      return null;
    }
    Select first = QueryBlocks.createSelectAll(set.inputs().getFirst(), context.getSession());
    List<Expr> conditions = new ArrayList<>();
    for (Plan input : set.inputs().subList(1, set.inputs().size())) {
      Expr exists =
          new Exists(
              QueryBlocks.filterByOutputs(
                  QueryBlocks.createSelectAll(input, context.getSession()), first.outputs()));
      conditions.add(set.kind() == Kind.EXCEPT ? Exprs.createNot(exists) : exists);
    }
    return first.withWhere(conditions).withDistinct(true);
  }
}
