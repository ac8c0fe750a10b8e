package dev.relmatch.sql.canonical.rule.set;

import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a column of a UNION ALL by the constant that every input has in it.
 *
 * <pre>
 * SELECT k, n FROM (SELECT 2 AS k, area AS n FROM bed UNION ALL SELECT 2, height FROM plant)
 * SELECT 2, n FROM (SELECT area AS n FROM bed UNION ALL SELECT height FROM plant)
 * </pre>
 *
 * <p>The union must not be null-extended, and the block must not group, since a column is NULL in
 * an empty group. The rows and their count are unchanged.
 */
public final class PullConstantOutOfUnion implements BlockRule {

  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (select.grouping() != null || select.sources().size() != 1) {
      return null;
    }
    Source source = select.sources().getFirst();
    if (!(source.plan() instanceof SetOperation union)
        || union.kind() != SetOperation.Kind.UNION
        || !union.all()
        || !QueryBlocks.isInnerOnly(select)) {
      return null;
    }
    List<Select> inputs = union.inputs().stream().map(Select.class::cast).toList();
    List<Expr> values = QueryBlocks.getColumns(source);
    for (int column = 0; column < values.size(); column++) {
      int index = column;
      Expr value = inputs.getFirst().outputs().get(index);
      if (value instanceof Literal
          && value.type().hasSameFamily(values.get(index).type())
          && inputs.stream().allMatch(input -> input.outputs().get(index).equals(value))) {
        values.set(index, value);
      }
    }
    if (values.stream().noneMatch(Literal.class::isInstance)) {
      return null;
    }
    Select replaced =
        PlanTrees.replaceColumns(
            select, PlanTrees.createValueSubstitution(source.id(), values, context.getSession()));
    if (values.stream().allMatch(Literal.class::isInstance)) {
      List<Plan> rows =
          inputs.stream().<Plan>map(input -> input.withOutputs(QueryBlocks.NO_OUTPUTS)).toList();
      replaced =
          replaced.withSources(
              List.of(QueryBlocks.withPlan(source, new SetOperation(union.kind(), true, rows))));
    }
    return context.getOrder().areEqual(replaced, select) ? null : replaced;
  }
}
