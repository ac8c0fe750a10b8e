package dev.relmatch.graph.relnode;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Lowers the grouping of one block. The Aggregate's fields are keys, calls and bare columns. */
final class AggregateLowerer {
  /** An aggregate call with its inputs as field indexes; {@code filter} is -1 if absent. */
  private record CallInputs(
      Aggregate call, List<Integer> arguments, int filter, RelCollation order) {}

  private final PlanLowerer lowerer;
  private final Select block;
  private final List<Expr> keys;
  private final SortedSet<ImmutableBitSet> groupingSets = new TreeSet<>(ImmutableBitSet.ORDERING);

  /** Each call and each bare column, with its index among them. */
  private final Map<Aggregate, Integer> calls = new LinkedHashMap<>();

  private final Map<ColumnRef, Integer> bareColumns = new LinkedHashMap<>();

  AggregateLowerer(PlanLowerer lowerer, Select block, Grouping grouping) {
    this.lowerer = lowerer;
    this.block = block;
    keys = new ArrayList<>(grouping.keys());
    for (List<Integer> set : grouping.sets()) {
      if (!groupingSets.add(ImmutableBitSet.of(set))) {
        // Calcite's grouping sets are distinct, so a constant key distinguishes a repeated one.
        groupingSets.add(ImmutableBitSet.of(set).set(keys.size()));
        keys.add(Literal.of(keys.size()));
      }
    }
    if (groupingSets.isEmpty()) {
      groupingSets.add(ImmutableBitSet.range(keys.size()));
    }
    block.having().forEach(this::collectFields);
    block.outputs().forEach(this::collectFields);
    block.order().forEach(key -> collectFields(key.expr()));
  }

  private void collectFields(Expr expr) {
    if (keys.contains(expr)) {
      return;
    }
    if (expr instanceof Aggregate call) {
      calls.putIfAbsent(call, calls.size());
      return;
    }
    collectBareColumn(expr);
    Exprs.getChildren(expr).forEach(this::collectFields);
    if (expr instanceof Expr.Subquery subquery) {
      Plans.visit(subquery.plan(), _ -> {}, this::collectBareColumn);
    }
  }

  private void collectBareColumn(Expr expr) {
    if (expr instanceof ColumnRef ref
        && !keys.contains(ref)
        && block.sources().stream().anyMatch(source -> source.id() == ref.source())) {
      bareColumns.putIfAbsent(ref, bareColumns.size());
    }
  }

  /** Returns the index of the Aggregate's field that holds {@code expr}, or -1. */
  int findField(Expr expr) {
    if (expr instanceof Aggregate call && calls.containsKey(call)) {
      return keys.size() + calls.get(call);
    }
    if (expr instanceof ColumnRef ref && bareColumns.containsKey(ref)) {
      return keys.size() + calls.size() + bareColumns.get(ref);
    }
    // A constant stays itself where a grouping set replaces an equal key by NULL.
    return expr instanceof Literal ? -1 : keys.indexOf(expr);
  }

  /** Creates the Aggregate over the Project of its keys and arguments. */
  RelNode createAggregate(ProjectBuilder project) {
    keys.forEach(project::addField);
    List<CallInputs> callInputs = new ArrayList<>();
    for (Aggregate call : calls.keySet()) {
      callInputs.add(
          new CallInputs(
              call,
              call.operands().stream().map(project::addFieldIfAbsent).toList(),
              call.filter().equals(Literal.TRUE) ? -1 : project.addAggregateFilter(call.filter()),
              project.addSortKeys(call.order())));
    }
    List<Integer> bareFields =
        bareColumns.keySet().stream().map(project::addFieldIfAbsent).toList();
    RelNode input = project.createProject(List.of());
    boolean hasEmptyGroup = groupingSets.contains(ImmutableBitSet.of());
    List<AggregateCall> loweredCalls = new ArrayList<>();
    callInputs.forEach(call -> loweredCalls.add(lowerCall(call, input, hasEmptyGroup)));
    List<AggregateCall> extrema =
        loweredCalls.stream()
            .filter(call ->
                call.getAggregation().getKind().belongsTo(List.of(SqlKind.MIN, SqlKind.MAX)))
            .toList();
    for (int field : bareFields) {
      loweredCalls.add(
          createBareCall(
              input, field, extrema.size() == 1 ? extrema.getFirst() : null, hasEmptyGroup));
    }
    return new LogicalAggregate(
        lowerer.cluster,
        lowerer.traits,
        List.of(),
        input,
        ImmutableBitSet.range(keys.size()),
        List.copyOf(groupingSets),
        loweredCalls);
  }

  private AggregateCall lowerCall(CallInputs inputs, RelNode input, boolean hasEmptyGroup) {
    Aggregate call = inputs.call;
    SqlAggFunction function =
        new OperatorResolver(lowerer.typeFactory)
            .resolveAggregate(call, SqlTypeUtil.projectTypes(input.getRowType(), inputs.arguments));
    return AggregateCall.create(
        function,
        call.distinct(),
        false,
        false,
        List.of(),
        inputs.arguments,
        inputs.filter,
        null,
        inputs.order,
        hasEmptyGroup,
        input,
        null,
        null);
  }

  /**
   * Creates the call that reads a bare column: from the row that attains {@code extremum}, the
   * block's only MIN or MAX, as in SQLite, or from any row if {@code extremum} is null.
   */
  static AggregateCall createBareCall(
      RelNode input, int field, @Nullable AggregateCall extremum, boolean hasEmptyGroup) {
    SqlAggFunction function =
        extremum == null
            ? SqlStdOperatorTable.ANY_VALUE
            : extremum.getAggregation().getKind() == SqlKind.MIN
                ? SqlStdOperatorTable.ARG_MIN
                : SqlStdOperatorTable.ARG_MAX;
    return AggregateCall.create(
        function,
        false,
        false,
        false,
        List.of(),
        extremum == null ? List.of(field) : List.of(field, extremum.getArgList().getFirst()),
        extremum == null ? -1 : extremum.filterArg,
        null,
        RelCollations.EMPTY,
        hasEmptyGroup,
        input,
        null,
        OperatorChain.BARE_COLUMN_PREFIX + input.getRowType().getFieldNames().get(field));
  }
}
