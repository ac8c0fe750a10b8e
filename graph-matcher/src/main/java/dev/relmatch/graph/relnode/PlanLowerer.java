package dev.relmatch.graph.relnode;

import com.google.common.collect.ImmutableList;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Spool;
import org.apache.calcite.rel.hint.HintStrategyTable;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalRepeatUnion;
import org.apache.calcite.rel.logical.LogicalTableFunctionScan;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.logical.LogicalTableSpool;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.impl.ListTransientTable;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the plans of one query. It calls the operators' constructors, because their {@code create}
 * methods query metadata, for which Calcite compiles classes at run time.
 */
final class PlanLowerer {
  /** A lowered plan, and the innermost enclosing scope that it references, if any. */
  private record CacheEntry(RelNode rel, @Nullable RowScope correlatedScope) {}

  final CalciteTypeFactory typeFactory;
  final RexBuilder rexBuilder;
  final RelOptCluster cluster;
  final RelTraitSet traits;

  private final IdentityHashMap<Object, Object> planElements = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, CacheEntry> cache = new IdentityHashMap<>();
  private final Map<Integer, RelOptTable> workTables = new HashMap<>();
  private int correlationCount;

  private PlanLowerer(RelOptCluster cluster) {
    this.cluster = cluster;
    typeFactory = (CalciteTypeFactory) cluster.getTypeFactory();
    rexBuilder = cluster.getRexBuilder();
    traits = cluster.traitSetOf(Convention.NONE);
  }

  static RelOptCluster createCluster() {
    VolcanoPlanner planner = new VolcanoPlanner();
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    planner.addRelTraitDef(RelCollationTraitDef.INSTANCE);
    RelOptCluster cluster = RelOptCluster.create(planner, new RexBuilder(new CalciteTypeFactory()));
    // Calcite's rules reject an unregistered hint. This one propagates to no other operator.
    cluster.setHintStrategies(
        HintStrategyTable.builder().hintStrategy(OperatorChain.ROOT_HINT, (_, _) -> false).build());
    return cluster;
  }

  /** Lowers {@code query} into {@code cluster}, which comes from {@link #createCluster}. */
  static LoweredQuery lowerQuery(Query query, RelOptCluster cluster) {
    PlanLowerer lowerer = new PlanLowerer(cluster);
    RelNode root = new BlockLowerer(lowerer, query.root(), null).lowerBlock(query.columnNames());
    return new LoweredQuery(lowerer.recordElement(root, query.root()), lowerer.planElements);
  }

  /** Records that {@code node} was lowered from {@code planElement}, and returns {@code node}. */
  <T> T recordElement(T node, Object planElement) {
    planElements.put(node, planElement);
    return node;
  }

  /** Records that the plan being lowered references {@code scope}. */
  void recordCorrelation(RowScope scope) {
    scope.lastCorrelation = ++correlationCount;
  }

  /** Lowers {@code plan}; the uses of a shared plan, such as a CTE, get the same RelNode. */
  RelNode lowerPlan(Plan plan, @Nullable RowScope outer) {
    CacheEntry entry = cache.get(plan);
    if (entry != null) {
      RowScope correlatedScope = entry.correlatedScope;
      if (correlatedScope == null) {
        return entry.rel;
      }
      if (RowScope.findScope(outer, correlatedScope::equals) != null) {
        recordCorrelation(correlatedScope);
        return entry.rel;
      }
    }
    int previousCount = correlationCount;
    RelNode rel = createRel(plan, outer);
    // A shared plan has its definition's RelNode.
    planElements.putIfAbsent(rel, plan);
    cache.put(
        plan,
        new CacheEntry(
            rel, RowScope.findScope(outer, scope -> scope.lastCorrelation > previousCount)));
    return rel;
  }

  private RelNode createRel(Plan plan, @Nullable RowScope outer) {
    return switch (plan) {
      case Select select -> new BlockLowerer(this, select, outer).lowerBlock(List.of());
      case Plan.Scan scan ->
          createScan(new CalciteTable(scan.table(), typeFactory).toRelOptTable());
      case SetOperation operation -> lowerSetOperation(operation, outer);
      case Plan.Recursion recursion -> {
        RelOptTable table = getWorkTable(recursion.id(), recursion.types());
        yield LogicalRepeatUnion.create(
            createSpool(lowerPlan(recursion.seed(), outer), table),
            createSpool(lowerPlan(recursion.step(), outer), table),
            recursion.all(),
            table);
      }
      case Plan.Shared shared -> lowerPlan(shared.definition(), null);
      case Plan.RecursionRef ref -> createScan(getWorkTable(ref.id(), ref.types()));
      case Plan.TableFunction function -> {
        RelDataType rowType = typeFactory.createRowType(function.columns(), function.types());
        List<RexNode> operands =
            new ExprLowerer(this, RowScope.createEmpty(outer)).lowerExprs(function.operands());
        RexNode call =
            rexBuilder.makeCall(
                rowType, new DialectOperator(function.name(), null, rowType, true), operands);
        yield new LogicalTableFunctionScan(cluster, traits, List.of(), call, null, rowType, null);
      }
    };
  }

  private RelNode lowerSetOperation(SetOperation operation, @Nullable RowScope outer) {
    List<RelNode> inputs = new ArrayList<>();
    for (Plan input : operation.inputs()) {
      inputs.add(lowerPlan(input, outer));
    }
    return switch (operation.kind()) {
      case UNION -> new LogicalUnion(cluster, traits, inputs, operation.all());
      case INTERSECT -> new LogicalIntersect(cluster, traits, inputs, operation.all());
      case EXCEPT -> new LogicalMinus(cluster, traits, inputs, operation.all());
    };
  }

  private RelNode createScan(RelOptTable table) {
    return new LogicalTableScan(cluster, traits, List.of(), table);
  }

  /**
   * Writes {@code input} to {@code table}, through a Project that casts it to the table's types.
   */
  private RelNode createSpool(RelNode input, RelOptTable table) {
    List<RexNode> casts =
        table.getRowType().getFieldList().stream()
            .map(field ->
                rexBuilder.makeAbstractCast(
                    field.getType(), RexInputRef.of(field.getIndex(), input.getRowType()), false))
            .toList();
    RelNode project =
        new LogicalProject(cluster, traits, List.of(), input, casts, table.getRowType(), Set.of());
    return new LogicalTableSpool(cluster, traits, project, Spool.Type.LAZY, Spool.Type.LAZY, table);
  }

  /** Returns the table that holds the previous iteration's rows of recursion {@code id}. */
  private RelOptTable getWorkTable(int id, List<Type> types) {
    return workTables.computeIfAbsent(
        id,
        _ -> {
          String name = "recursion$" + workTables.size();
          RelDataType rowType = typeFactory.createRowType(List.of(), types);
          return RelOptTableImpl.create(
              null, rowType, new ListTransientTable(name, rowType), ImmutableList.of(name));
        });
  }
}
