package dev.relmatch.graph.approximate;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.List;

/** Rewrites EXCEPT to NOT EXISTS, and a UNION of blocks that differ only in their filters to OR. */
final class SetOperationRewrites {
  private SetOperationRewrites() {}

  static Plan rewriteAsBlock(SetOperation operation) {
    List<Plan> inputs = operation.inputs();
    Plan distinctOperation = new SetOperation(operation.kind(), false, inputs);
    if (inputs.size() > 2
        || !(inputs.get(0) instanceof Select first && inputs.get(1) instanceof Select second)
        || first.hasLimitOrOffset()) {
      return distinctOperation;
    }
    return switch (operation.kind()) {
      case EXCEPT ->
          SubqueryRewrites.addNotExists(
              first, SubqueryRewrites.addOutputEqualities(second, first.outputs()));
      case UNION -> mergeUnionFilters(first, second, distinctOperation);
      // AND instead of INTERSECT is a common error, not an equivalent idiom.
      case INTERSECT -> distinctOperation;
    };
  }

  private static Plan mergeUnionFilters(Select first, Select second, Plan fallback) {
    Select remapped = second;
    for (int index = 0;
        index < Math.min(first.sources().size(), second.sources().size());
        index++) {
      Source source = first.sources().get(index);
      remapped =
          BlockRewrites.replaceSource(remapped, second.sources().get(index).id(), source.id());
    }
    if (!getSourcePlans(first).equals(getSourcePlans(second))
        || !remapped.withSources(first.sources()).withWhere(first.where()).equals(first)) {
      return fallback;
    }
    List<Expr> where = new ArrayList<>(first.where());
    where.retainAll(remapped.where());
    List<Expr> disjuncts = new ArrayList<>();
    for (Select block : List.of(first, remapped)) {
      List<Expr> branchFilters = new ArrayList<>(block.where());
      branchFilters.removeAll(where);
      disjuncts.add(Exprs.createAnd(branchFilters));
    }
    where.add(Exprs.createOr(disjuncts));
    return first.withWhere(where);
  }

  private static List<Plan> getSourcePlans(Select block) {
    return block.sources().stream().map(Source::plan).toList();
  }
}
