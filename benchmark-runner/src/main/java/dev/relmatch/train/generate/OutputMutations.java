package dev.relmatch.train.generate;

import static dev.relmatch.train.generate.MutationContext.appendElement;
import static dev.relmatch.train.generate.MutationContext.removeElement;

import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Mutations of a block's outputs, aggregates and arithmetic. */
final class OutputMutations {
  private static final List<FunctionDefinition> AGGREGATES =
      List.of(
          CoreFunctions.COUNT,
          CoreFunctions.SUM,
          CoreFunctions.AVG,
          CoreFunctions.MIN,
          CoreFunctions.MAX);
  private static final List<Op> ARITHMETIC = List.of(Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE);

  private OutputMutations() {}

  static Expr createAggregate(FunctionDefinition function, boolean distinct, List<Expr> operands) {
    return new Aggregate(function, operands, distinct, Literal.TRUE, List.of(), Type.ANY);
  }

  static Optional<Select> replaceColumn(MutationContext context) {
    return context.mutateOneExpr(
        context.select().outputs(),
        expr -> expr instanceof ColumnRef ref ? context.pickOtherColumn(ref) : Optional.empty());
  }

  static Optional<Select> dropOutput(MutationContext context) {
    List<Expr> outputs = context.select().outputs();
    return context
        .pickRandom(outputs, _ -> context.isRoot() && outputs.size() > 1)
        .map(output -> context.select().withOutputs(removeElement(outputs, output)));
  }

  /** Adds an output, chosen uniformly among one random column and the sort keys. */
  static Optional<Select> addOutput(MutationContext context) {
    Select select = context.select();
    List<Expr> candidates = new ArrayList<>();
    context.pickRandom(context.getColumns()).ifPresent(candidates::add);
    select.order().forEach(key -> candidates.add(key.expr()));
    return context
        .pickRandom(
            candidates, candidate -> context.isRoot() && !select.outputs().contains(candidate))
        .map(candidate -> select.withOutputs(appendElement(select.outputs(), candidate)));
  }

  static Optional<Select> replaceAggregate(MutationContext context) {
    return context.mutateOneExpr(expr -> {
      if (!(expr instanceof Aggregate call)) {
        return Optional.empty();
      }
      FunctionDefinition function =
          MutationContext.chooseElement(
              removeElement(AGGREGATES, call.function()), context.random());
      return call.operands().isEmpty()
          ? context
              .pickRandom(context.getColumns())
              .map(column -> createAggregate(function, false, List.of(column)))
          : Optional.of(createAggregate(function, call.distinct(), call.operands()));
    });
  }

  static Optional<Select> dropAggregate(MutationContext context) {
    return context.mutateOneExpr(
        context.select().outputs(),
        expr ->
            expr instanceof Aggregate call
                ? context.pickRandom(call.operands())
                : Optional.empty());
  }

  static Optional<Select> addAggregate(MutationContext context) {
    Select select = context.select();
    FunctionDefinition function = MutationContext.chooseElement(AGGREGATES, context.random());
    return context
        .pickRandom(select.outputs(), ColumnRef.class::isInstance)
        .map(c ->
            MutationContext.replaceElement(
                select.outputs(), c, createAggregate(function, false, List.of(c))))
        .map(select::withOutputs)
        .map(mutated ->
            mutated.grouping() == null ? mutated.withGrouping(Grouping.of(List.of())) : mutated);
  }

  static Optional<Select> toggleDistinctCount(MutationContext context) {
    return context.mutateOneExpr(expr -> {
      if (!(expr instanceof Aggregate call && call.function().equals(CoreFunctions.COUNT))) {
        return Optional.empty();
      }
      return call.operands().isEmpty()
          ? context
              .pickRandom(context.getColumns())
              .map(column -> createAggregate(CoreFunctions.COUNT, true, List.of(column)))
          : Optional.of(createAggregate(CoreFunctions.COUNT, !call.distinct(), call.operands()));
    });
  }

  /** Replaces an operator, swaps operands, or removes a cast or a function call. */
  static Optional<Select> mutateArithmetic(MutationContext context) {
    return context.mutateOneExpr(expr -> {
      if (!(expr instanceof Call call) || call.operands().isEmpty()) {
        return Optional.empty();
      }
      if (call.op() == Op.CAST || call.op() == Op.FUNCTION) {
        return context.pickRandom(call.operands(), operand -> !(operand instanceof Literal));
      }
      if (!ARITHMETIC.contains(call.op())) {
        return Optional.empty();
      }
      boolean nonCommutative = call.op() == Op.SUBTRACT || call.op() == Op.DIVIDE;
      if (nonCommutative && context.random().nextBoolean()) {
        List<Expr> swapped = List.of(call.getOperand(1), call.getOperand(0));
        return Optional.of(new Call(call.op(), "", swapped, call.type()));
      }
      return context
          .pickRandom(removeElement(ARITHMETIC, call.op()))
          .map(op -> FilterMutations.withOp(call, op));
    });
  }
}
