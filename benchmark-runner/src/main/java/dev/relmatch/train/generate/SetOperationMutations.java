package dev.relmatch.train.generate;

import static dev.relmatch.train.generate.MutationContext.appendElement;
import static dev.relmatch.train.generate.MutationContext.removeElement;
import static dev.relmatch.train.generate.MutationContext.replaceElement;

import com.google.common.collect.Lists;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plan.SetOperation.Kind;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import java.util.Optional;

/** Mutations of UNION, INTERSECT and EXCEPT. */
final class SetOperationMutations {
  private SetOperationMutations() {}

  /**
   * Changes the operation's kind, reverses the inputs of EXCEPT, or retains only the first input.
   */
  static Optional<Select> replaceSetOperation(MutationContext context) {
    List<Source> sources = context.select().sources();
    return context
        .pickRandom(sources, source -> source.plan() instanceof SetOperation)
        .map(source -> {
          Plan plan = mutateSetOperation((SetOperation) source.plan(), context);
          Source replacement = new Source(source.id(), plan, source.join(), source.on());
          return context.select().withSources(replaceElement(sources, source, replacement));
        });
  }

  private static Plan mutateSetOperation(SetOperation original, MutationContext context) {
    Kind kind = MutationContext.chooseElement(List.of(Kind.values()), context.random());
    if (kind != original.kind()) {
      return new SetOperation(kind, false, original.inputs());
    }
    return kind == Kind.EXCEPT && context.random().nextBoolean()
        ? new SetOperation(kind, false, Lists.reverse(original.inputs()))
        : original.inputs().getFirst();
  }

  /** Writes OR as UNION, and AND as INTERSECT or, with a negation, as EXCEPT. */
  static Optional<Select> splitFilter(MutationContext context) {
    Select select = context.select();
    List<Expr> filters = FilterMutations.getFilters(context);
    if (!context.isRoot() || !MutationContext.isSelectProjectJoin(select) || filters.isEmpty()) {
      return Optional.empty();
    }
    Expr filter = MutationContext.chooseElement(filters, context.random());
    List<Expr> remaining = removeElement(select.where(), filter);
    List<Expr> operands = Exprs.getChildren(filter);
    if (Exprs.isCallOf(filter, Op.OR)) {
      Expr otherDisjuncts = Exprs.createOr(operands.subList(1, operands.size()));
      return buildSetOperation(
          context,
          Kind.UNION,
          appendElement(remaining, operands.getFirst()),
          appendElement(remaining, otherDisjuncts));
    } else if (Exprs.isCallOf(filter, Op.NOT)) {
      return buildSetOperation(
          context, Kind.EXCEPT, remaining, appendElement(remaining, operands.getFirst()));
    } else if (filter instanceof Expr.Call call && call.op() == Op.NE) {
      return buildSetOperation(
          context,
          Kind.EXCEPT,
          remaining,
          appendElement(remaining, FilterMutations.withOp(call, Op.EQ)));
    }
    return context
        .pickRandom(removeElement(filters, filter))
        .flatMap(other ->
            buildSetOperation(
                context, Kind.INTERSECT, remaining, removeElement(select.where(), other)));
  }

  private static Optional<Select> buildSetOperation(
      MutationContext context, Kind kind, List<Expr> first, List<Expr> second) {
    Select rows = context.select().withDistinct(false);
    List<Plan> inputs =
        List.of(
            rows.withWhere(first),
            MutationContext.copyWithShiftedIds(rows.withWhere(second), context.nextSourceId()));
    Source combinedSource =
        Source.ofInner(2 * context.nextSourceId(), new SetOperation(kind, false, inputs));
    return Optional.of(
        Select.of(List.of(combinedSource), List.of(), MutationContext.getColumns(combinedSource)));
  }
}
