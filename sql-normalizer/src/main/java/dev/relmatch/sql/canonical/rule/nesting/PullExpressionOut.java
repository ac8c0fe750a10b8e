package dev.relmatch.sql.canonical.rule.nesting;

import com.google.common.collect.Lists;
import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plan.SetOperation.Kind;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves scalar expressions over a derived table's result columns into the enclosing block.
 *
 * <pre>
 * FROM bed, (SELECT MAX(area) - 1 AS near FROM bed) WHERE area > near
 * FROM bed, (SELECT MAX(area) AS max_area FROM bed) WHERE area > max_area - 1
 * </pre>
 *
 * <p>The row count is preserved, since the table is neither DISTINCT nor null-extended. From a
 * UNION ALL under an aggregate, the operator common to all inputs is extracted.
 */
public final class PullExpressionOut implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (int index = 0; index < select.sources().size(); index++) {
      Source source = select.sources().get(index);
      List<Select> inputs = getEligibleInputs(source.plan(), select);
      if (inputs.isEmpty()
          || !Joins.isCrossJoined(source, select)
          || QueryBlocks.hasGroupingSets(select)
          || DeterminismEvaluator.hasBareColumnOnEmptyInput(select, context.outer())) {
        continue;
      }
      BitSet usedColumns =
          PlanTrees.getColumnIndexes(PlanTrees.findColumnRefs(select), source.id());
      for (int column = usedColumns.nextSetBit(0);
          column >= 0;
          column = usedColumns.nextSetBit(column + 1)) {
        Select pulled = pullUpColumn(select, index, inputs, column, context.getOrder());
        if (pulled != null) {
          return pulled;
        }
      }
    }
    return null;
  }

  private static List<Select> getEligibleInputs(Plan plan, Select consumer) {
    List<Select> inputs = List.of();
    if (plan instanceof Select select) {
      inputs = List.of(select);
    } else if (plan instanceof SetOperation set && set.all() && set.kind() == Kind.UNION) {
      inputs =
          consumer.grouping() == null
              ? inputs
              : Lists.transform(set.inputs(), input -> (Select) input);
    }
    return inputs.stream().anyMatch(input -> input.distinct() || QueryBlocks.hasGroupingSets(input))
        ? List.of()
        : inputs;
  }

  private static @Nullable Select pullUpColumn(
      Select select, int index, List<Select> inputs, int column, StructuralOrder order) {
    Source source = select.sources().get(index);
    Expr first = inputs.getFirst().outputs().get(column);
    for (Select input : inputs) {
      Expr output = input.outputs().get(column);
      boolean sameOperator =
          (first instanceof Call firstCall && output instanceof Call outputCall)
              ? firstCall.op() == outputCall.op()
                  && firstCall.op() != Op.COLLATE
                  && firstCall.name().equals(outputCall.name())
                  && firstCall.type().hasSameFamily(outputCall.type())
                  && firstCall.operands().size() == outputCall.operands().size()
                  && order.indexOf(QueryBlocks.getGroupKeys(input), output) < 0
              : first instanceof Literal && order.areEqual(first, output);
      if (!sameOperator) {
        return null;
      }
    }
    List<Plan> extendedInputs = new ArrayList<>();
    for (Select input : inputs) {
      List<Expr> outputs = input.outputs();
      extendedInputs.add(
          input.withOutputs(
              PlanTrees.concat(
                  PlanTrees.withElement(outputs, column, Literal.NULL),
                  Exprs.getChildren(outputs.get(column)))));
    }
    Source extendedSource =
        QueryBlocks.withPlan(
            source,
            inputs.size() == 1
                ? extendedInputs.getFirst()
                : new SetOperation(Kind.UNION, true, extendedInputs));
    List<Expr> columns = QueryBlocks.getColumns(extendedSource);
    Expr value =
        first instanceof Call call
            ? call.withOperands(
                columns.subList(columns.size() - call.operands().size(), columns.size()),
                call.type())
            : first;
    return PlanTrees.replaceColumns(
        select.withSources(PlanTrees.withElement(select.sources(), index, extendedSource)),
        use -> use.source() == source.id() && use.index() == column ? value : use);
  }
}
