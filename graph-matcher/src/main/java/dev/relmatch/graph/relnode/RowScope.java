package dev.relmatch.graph.relnode;

import com.google.common.collect.ImmutableSet;
import dev.relmatch.sql.plan.Expr;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The input row of one operator, nested in the rows that a correlated expression can read. */
final class RowScope {
  private final List<RelNode> inputs;
  private final ToIntFunction<Expr> fieldFinder;
  private final @Nullable RowScope outer;
  private @Nullable RexCorrelVariable variable;
  private ImmutableBitSet correlatedFields = ImmutableBitSet.of();

  /** The sequence number of the latest correlated reference to this row. */
  int lastCorrelation;

  /**
   * Creates the scope of the concatenated rows of up to two {@code inputs}.
   *
   * @param fieldFinder returns the index of the field that holds an expression, or -1
   */
  RowScope(List<RelNode> inputs, ToIntFunction<Expr> fieldFinder, @Nullable RowScope outer) {
    this.inputs = inputs;
    this.fieldFinder = fieldFinder;
    this.outer = outer;
  }

  static RowScope createEmpty(@Nullable RowScope outer) {
    return new RowScope(List.of(), _ -> -1, outer);
  }

  /** Returns the innermost scope from {@code start} outwards that satisfies {@code predicate}. */
  static @Nullable RowScope findScope(@Nullable RowScope start, Predicate<RowScope> predicate) {
    RowScope scope = start;
    while (scope != null && !predicate.test(scope)) {
      scope = scope.outer;
    }
    return scope;
  }

  /** Returns a reference to the field that holds {@code expr}, or null if there is none. */
  @Nullable RexNode findInputRef(Expr expr) {
    int index = fieldFinder.applyAsInt(expr);
    if (index < 0) {
      return null;
    }
    RelDataType leftType = inputs.getFirst().getRowType();
    return new RexInputRef(
        index,
        index < leftType.getFieldCount()
            ? leftType.getFieldList().get(index).getType()
            : inputs
                .getLast()
                .getRowType()
                .getFieldList()
                .get(index - leftType.getFieldCount())
                .getType());
  }

  /** Returns an access to {@code ref} through the correlation variable of an enclosing scope. */
  RexNode createCorrelatedRef(Expr.ColumnRef ref, PlanLowerer lowerer) {
    RowScope scope = findScope(outer, candidate -> candidate.fieldFinder.applyAsInt(ref) >= 0);
    if (scope == null) {
      throw new IllegalStateException("source " + ref.source() + " is out of scope");
    }
    if (scope.variable == null) {
      scope.variable =
          (RexCorrelVariable)
              lowerer.rexBuilder.makeCorrel(
                  scope.getRowType(lowerer), lowerer.cluster.createCorrel());
    }
    int index = scope.fieldFinder.applyAsInt(ref);
    scope.correlatedFields = scope.correlatedFields.set(index);
    lowerer.recordCorrelation(scope);
    return lowerer.rexBuilder.makeFieldAccess(scope.variable, index);
  }

  private RelDataType getRowType(PlanLowerer lowerer) {
    RelDataType leftType = inputs.getFirst().getRowType();
    return inputs.size() == 1
        ? leftType
        : SqlValidatorUtil.createJoinType(
            lowerer.typeFactory, leftType, inputs.getLast().getRowType(), null, List.of());
  }

  /** The correlation variable that the operator must set; empty if nothing references it. */
  ImmutableSet<CorrelationId> getVariables() {
    return variable == null ? ImmutableSet.of() : ImmutableSet.of(variable.id);
  }

  ImmutableBitSet getCorrelatedFields() {
    return correlatedFields;
  }
}
