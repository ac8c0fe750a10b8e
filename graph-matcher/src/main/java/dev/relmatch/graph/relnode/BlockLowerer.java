package dev.relmatch.graph.relnode;

import com.google.common.collect.ImmutableList;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.hint.Hintable;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Lowers one block to the chain of operators that {@link OperatorChain} describes. */
final class BlockLowerer {
  private final PlanLowerer lowerer;
  private final Select block;
  private final @Nullable RowScope outer;

  /** The index of each joined source's first field, by source id. */
  private final Map<Integer, Integer> sourceOffsets = new HashMap<>();

  BlockLowerer(PlanLowerer lowerer, Select block, @Nullable RowScope outer) {
    this.lowerer = lowerer;
    this.block = block;
    this.outer = outer;
  }

  /** Lowers the block; outputs without an entry in {@code columnNames} get derived names. */
  RelNode lowerBlock(List<String> columnNames) {
    ToIntFunction<Expr> fieldFinder = this::findSourceField;
    RelNode rel = addFilter(lowerSources(), block.where(), fieldFinder, outer);
    if (block.grouping() != null) {
      AggregateLowerer aggregate = new AggregateLowerer(lowerer, block, block.grouping());
      rel = aggregate.createAggregate(new ProjectBuilder(lowerer, rel, fieldFinder, outer));
      fieldFinder = aggregate::findField;
      rel = addFilter(rel, block.having(), fieldFinder, outer);
    }
    ProjectBuilder outputs = new ProjectBuilder(lowerer, rel, fieldFinder, outer);
    block.outputs().forEach(outputs::addField);
    RelCollation collation = outputs.addSortKeys(block.order());
    rel = outputs.createProject(columnNames);
    if (block.distinct()) {
      rel = addDistinct(rel);
    }
    if (!block.order().isEmpty() || block.hasLimitOrOffset()) {
      rel =
          LogicalSort.create(rel, collation, lowerCount(block.offset()), lowerCount(block.limit()));
    }
    if (rel.getRowType().getFieldCount() > block.outputs().size()) {
      rel = ProjectBuilder.createPrefixProject(lowerer, rel, block.outputs().size());
    }
    return ((Hintable) rel).withHints(OperatorChain.ROOT_HINTS);
  }

  private int findSourceField(Expr expr) {
    return expr instanceof Expr.ColumnRef ref && sourceOffsets.containsKey(ref.source())
        ? sourceOffsets.get(ref.source()) + ref.index()
        : -1;
  }

  private RelNode lowerSources() {
    RelNode rel = null;
    for (Source source : block.sources()) {
      if (rel == null && source.join() == Source.Join.INNER && source.on().isEmpty()) {
        rel = lowerer.lowerPlan(source.plan(), outer);
        sourceOffsets.put(source.id(), 0);
      } else {
        rel = lowerer.recordElement(addJoin(rel == null ? createSingleRow() : rel, source), source);
      }
    }
    return rel == null ? createSingleRow() : rel;
  }

  private RelNode createSingleRow() {
    RexLiteral zero = lowerer.rexBuilder.makeExactLiteral(BigDecimal.ZERO);
    return new LogicalValues(
        lowerer.cluster,
        lowerer.traits,
        lowerer.typeFactory.builder().add("ZERO", zero.getType()).build(),
        ImmutableList.of(ImmutableList.of(zero)));
  }

  private RelNode addJoin(RelNode left, Source source) {
    JoinRelType joinType =
        switch (source.join()) {
          case INNER -> JoinRelType.INNER;
          case LEFT -> JoinRelType.LEFT;
          case FULL -> JoinRelType.FULL;
        };
    RowScope lateralScope = new RowScope(List.of(left), this::findSourceField, outer);
    RelNode right = lowerer.lowerPlan(source.plan(), lateralScope);
    boolean lateral = !lateralScope.getVariables().isEmpty();
    if (lateral) {
      // A Correlate has no condition, so ON filters its right input.
      right =
          addFilter(
              right,
              source.on(),
              expr ->
                  expr instanceof Expr.ColumnRef ref && ref.source() == source.id()
                      ? ref.index()
                      : -1,
              lateralScope);
    }
    sourceOffsets.put(source.id(), left.getRowType().getFieldCount());
    if (lateral) {
      return new LogicalCorrelate(
          lowerer.cluster,
          lowerer.traits,
          List.of(),
          left,
          right,
          lateralScope.getVariables().iterator().next(),
          lateralScope.getCorrelatedFields(),
          joinType);
    }
    RowScope scope = new RowScope(List.of(left, right), this::findSourceField, outer);
    RexNode condition = new ExprLowerer(lowerer, scope).lowerConjunction(source.on());
    return new LogicalJoin(
        lowerer.cluster,
        lowerer.traits,
        List.of(),
        left,
        right,
        condition,
        scope.getVariables(),
        joinType,
        false,
        ImmutableList.of());
  }

  private RelNode addFilter(
      RelNode input,
      List<Expr> conjuncts,
      ToIntFunction<Expr> fieldFinder,
      @Nullable RowScope outerScope) {
    if (conjuncts.isEmpty()) {
      return input;
    }
    RowScope scope = new RowScope(List.of(input), fieldFinder, outerScope);
    RexNode condition = new ExprLowerer(lowerer, scope).lowerConjunction(conjuncts);
    return new LogicalFilter(
        lowerer.cluster, lowerer.traits, input, condition, scope.getVariables());
  }

  /** Groups by the outputs. A sort key that is not an output is read from any row of its group. */
  private RelNode addDistinct(RelNode input) {
    List<AggregateCall> calls = new ArrayList<>();
    for (int index = block.outputs().size(); index < input.getRowType().getFieldCount(); index++) {
      calls.add(AggregateLowerer.createBareCall(input, index, null, block.outputs().isEmpty()));
    }
    return new LogicalAggregate(
        lowerer.cluster,
        lowerer.traits,
        List.of(),
        input,
        ImmutableBitSet.range(block.outputs().size()),
        null,
        calls);
  }

  private @Nullable RexNode lowerCount(@Nullable Expr count) {
    return count == null
        ? null
        : new ExprLowerer(lowerer, RowScope.createEmpty(outer)).lowerExpr(count);
  }
}
