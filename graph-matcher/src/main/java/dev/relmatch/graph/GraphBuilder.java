package dev.relmatch.graph;

import dev.relmatch.graph.Edge.Role;
import dev.relmatch.graph.InputRow.AggregateRow;
import dev.relmatch.graph.InputRow.ProjectRow;
import dev.relmatch.graph.InputRow.SourceRow;
import dev.relmatch.graph.Node.Kind;
import dev.relmatch.graph.Node.Origin;
import dev.relmatch.graph.relnode.LoweredQuery;
import dev.relmatch.graph.relnode.OperatorChain;
import dev.relmatch.sql.TimeLimit;
import dev.relmatch.sql.schema.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jgrapht.Graph;
import org.jspecify.annotations.Nullable;

/**
 * Builds the reference graph of a RelNode. Each {@link OperatorChain} is folded into one block
 * node, whose children are its clause items with the intermediate projections inlined.
 */
final class GraphBuilder {
  /**
   * A shared RelNode with a larger subgraph is built once, so that the graph grows linearly with
   * the query. Two copies of a larger one would exceed the size that the network accepts.
   */
  private static final int MAX_COPIED_NODES = 300;

  private final LoweredQuery query;
  private final Graph<Node, Edge> graph = Node.createGraph();
  private final ExprGraphBuilder exprs = new ExprGraphBuilder(this);
  private final IdentityHashMap<RelNode, RelationNode> largeRelations = new IdentityHashMap<>();

  private GraphBuilder(LoweredQuery query) {
    this.query = query;
  }

  /** Returns the root of the new graph. */
  static Node build(LoweredQuery query) {
    return new GraphBuilder(query).buildRelation(query.getRoot(), false).node();
  }

  /** Returns the plan element of {@code node}, or {@code fallback} if it has none. */
  Object getElement(Object node, Object fallback) {
    Object element = query.getPlanElement(node);
    return element != null ? element : fallback;
  }

  Node createNode(
      Kind kind,
      String label,
      SqlTypeName type,
      Origin origin,
      @Nullable Object value,
      Object calciteNode) {
    TimeLimit.checkCurrent();
    return new Node(graph, kind, label, type, origin, value, getElement(calciteNode, calciteNode));
  }

  Node createOperator(String label, @Nullable Object detail, Object calciteNode) {
    return Node.createOperator(graph, label, detail, getElement(calciteNode, calciteNode));
  }

  Node addDistinct(Node node, boolean distinct) {
    return distinct
        ? node.addChild(Role.DISTINCT, createOperator("distinct", null, node.element))
        : node;
  }

  /** Set {@code positional} unless data-flow edges alone identify the outputs. */
  RelationNode buildRelation(RelNode rel, boolean positional) {
    RelationNode existing = largeRelations.get(rel);
    if (existing != null) {
      Node reference = createOperator("shared", null, rel);
      reference.addSource(existing.node());
      return new RelationNode(rel, reference, existing.providers());
    }
    int previousNodeCount = graph.vertexSet().size();
    RelationNode relation =
        OperatorChain.isRoot(rel) ? buildBlock(rel, positional) : buildOperator(rel, positional);
    if (graph.vertexSet().size() - previousNodeCount > MAX_COPIED_NODES) {
      largeRelations.put(rel, relation);
    }
    return relation;
  }

  private RelationNode buildOperator(RelNode rel, boolean positional) {
    return switch (rel) {
      case TableScan scan -> {
        Table table = RelationNode.findTable(scan);
        Node node =
            table == null
                ? createOperator("previous_rows", null, rel)
                : createNode(
                    Kind.OPERATOR, "scan", SqlTypeName.ANY, Origin.of(table.name(), ""), null, rel);
        yield new RelationNode(rel, node, List.of());
      }
      case SetOp operation ->
          buildCompound(
              rel, operation.kind.lowerName, operation.getInputs(), operation.all, positional);
      case RepeatUnion recursion ->
          buildCompound(
              rel,
              "recursion",
              recursion.getInputs().stream().map(spool -> spool.getInput(0).getInput(0)).toList(),
              recursion.all,
              true);
      case TableFunctionScan scan when scan.getCall() instanceof RexCall call -> {
        Node node =
            createOperator("table_function", ExprGraphBuilder.getLabel(call.getOperator()), rel);
        exprs.addChildren(node, Role.OPERAND, call.getOperands(), true, new SourceRow(List.of()));
        yield new RelationNode(rel, node, List.of());
      }
      default -> throw new IllegalStateException("unexpected operator " + rel.getRelTypeName());
    };
  }

  private RelationNode buildCompound(
      RelNode rel, String label, List<RelNode> inputs, boolean all, boolean positional) {
    Node node = createOperator(label, null, rel);
    boolean commutes = !(rel instanceof Minus || rel instanceof RepeatUnion);
    List<RelationNode> branches = new ArrayList<>();
    for (RelNode input : inputs) {
      RelationNode branch = buildRelation(input, positional);
      node.addChild(
          Role.INPUT, commutes ? Edge.UNORDERED : Math.min(branches.size(), 1), branch.node());
      branches.add(branch);
    }
    List<List<Node>> providers = new ArrayList<>();
    for (int index = 0; index < branches.getFirst().getColumnCount(); index++) {
      Set<Node> columnProviders = new LinkedHashSet<>();
      for (RelationNode branch : branches) {
        columnProviders.addAll(branch.getProviders(index));
      }
      providers.add(List.copyOf(columnProviders));
    }
    return new RelationNode(rel, addDistinct(node, !all), providers);
  }

  private RelationNode buildBlock(RelNode root, boolean positional) {
    OperatorChain chain = OperatorChain.of(root);
    Aggregate aggregate = chain.aggregate();
    List<ImmutableBitSet> groupingSets =
        aggregate == null || Aggregate.isSimple(aggregate) ? null : aggregate.getGroupSets();
    Node node = createOperator(aggregate == null ? "select" : "aggregate", groupingSets, root);
    SourceRow sourceRow = new SourceRow(new ArrayList<>());
    InputRow row =
        aggregate == null
            ? sourceRow
            : new AggregateRow(
                aggregate, createProjectRow((Project) aggregate.getInput(), sourceRow));
    InputRow outputRow = createProjectRow(chain.outputs(), row);
    int outputCount = root.getRowType().getFieldCount();
    BitSet outputFields = new BitSet();
    for (int index = 0; index < outputCount; index++) {
      if (outputRow.findSourceField(index) >= 0) {
        outputFields.set(outputRow.findSourceField(index));
      }
    }
    addSources(node, chain.from(), sourceRow, outputFields);
    addFilter(node, Role.WHERE, chain.where(), sourceRow);
    for (int index = 0; aggregate != null && index < aggregate.getGroupCount(); index++) {
      node.addChild(
          Role.GROUP, groupingSets == null ? Edge.UNORDERED : index, exprs.buildField(row, index));
    }
    addFilter(node, Role.HAVING, chain.having(), row);
    List<List<Node>> providers = new ArrayList<>();
    for (int index = 0; index < outputCount; index++) {
      Node output = exprs.buildField(outputRow, index);
      node.addChild(Role.OUTPUT, positional && outputCount > 1 ? index : Edge.UNORDERED, output);
      providers.add(List.of(output));
    }
    addDistinct(node, chain.distinct() != null);
    if (chain.sort() != null) {
      addSort(node, chain.sort(), outputRow);
    }
    return new RelationNode(root, node, providers);
  }

  private InputRow createProjectRow(Project project, InputRow input) {
    exprs.bindVariables(project, input);
    return new ProjectRow(project, input);
  }

  private void addFilter(Node node, Role role, @Nullable Filter filter, InputRow row) {
    if (filter != null) {
      exprs.bindVariables(filter, row);
      exprs.addConjuncts(node, role, filter.getCondition(), row);
    }
  }

  private void addSort(Node node, Sort sort, InputRow row) {
    exprs.addSortKeys(node, sort.getCollation(), row);
    if (sort.fetch != null) {
      node.addChild(Role.LIMIT, exprs.buildExpr(sort.fetch, row));
    }
    if (sort.offset != null) {
      node.addChild(Role.OFFSET, exprs.buildExpr(sort.offset, row));
    }
  }

  /** Adds the sources of {@code from}; the block outputs the {@code outputFields} unchanged. */
  private void addSources(Node block, RelNode from, SourceRow row, BitSet outputFields) {
    List<RelNode> joins = new ArrayList<>();
    RelNode first = from;
    for (; first instanceof Join || first instanceof Correlate; first = first.getInput(0)) {
      joins.add(first);
    }
    boolean ordered = joins.stream().anyMatch(join -> getJoinType(join) == JoinRelType.FULL);
    int position = 0;
    if (first instanceof Values) {
      row.sources().add(new RelationNode(first, block, List.of()));
    } else {
      block.addChild(
          Role.INPUT,
          ordered ? position++ : Edge.UNORDERED,
          buildSource(first, 0, row, outputFields));
    }
    for (RelNode join : joins.reversed()) {
      block.addChild(
          Role.INPUT, ordered ? position++ : Edge.UNORDERED, buildJoin(join, row, outputFields));
    }
  }

  private static JoinRelType getJoinType(RelNode join) {
    return join instanceof Correlate correlate
        ? correlate.getJoinType()
        : ((Join) join).getJoinType();
  }

  /** Builds the right input of {@code join}, under a join node unless it is a cross join. */
  private Node buildJoin(RelNode join, SourceRow row, BitSet outputFields) {
    exprs.bindVariables(join, row);
    Filter lateralFilter = join.getInput(1) instanceof Filter filter ? filter : null;
    Node source =
        buildSource(
            (lateralFilter != null ? lateralFilter.getInput() : join.getInput(1)),
            join.getInput(0).getRowType().getFieldCount(),
            row,
            outputFields);
    RexNode condition =
        join instanceof Join plainJoin && !plainJoin.getCondition().isAlwaysTrue()
            ? plainJoin.getCondition()
            : null;
    if (getJoinType(join) == JoinRelType.INNER && condition == null && lateralFilter == null) {
      return source;
    }
    Node node =
        createOperator(getJoinType(join).lowerName, null, join).addChild(Role.INPUT, source);
    addFilter(node, Role.ON, lateralFilter, new SourceRow(List.of(row.sources().getLast())));
    return condition == null ? node : exprs.addConjuncts(node, Role.ON, condition, row);
  }

  private Node buildSource(RelNode source, int firstField, SourceRow row, BitSet outputFields) {
    boolean hasUnreadSetColumn =
        source instanceof SetOp
            && outputFields.nextClearBit(firstField)
                < firstField + source.getRowType().getFieldCount();
    row.sources().add(buildRelation(source, hasUnreadSetColumn));
    return row.sources().getLast().node();
  }
}
