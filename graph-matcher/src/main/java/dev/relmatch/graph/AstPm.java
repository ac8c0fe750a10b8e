package dev.relmatch.graph;

import com.google.common.base.Ascii;
import dev.relmatch.grammar.SyntaxTrees;
import dev.relmatch.graph.Edge.Role;
import dev.relmatch.graph.Node.Kind;
import dev.relmatch.graph.Node.Origin;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jgrapht.Graph;
import org.jspecify.annotations.Nullable;

/**
 * Applies RelPM's matcher to syntax trees, without a schema or name resolution. It is the baseline
 * that measures the contribution of the canonical plan.
 */
public final class AstPm {
  private static final Set<SqlKind> COMMUTATIVE =
      Set.of(
          SqlKind.EQUALS,
          SqlKind.NOT_EQUALS,
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.PLUS,
          SqlKind.TIMES,
          SqlKind.UNION,
          SqlKind.INTERSECT);

  private final Graph<Node, Edge> graph = Node.createGraph();

  private AstPm() {}

  public static Match match(SqlNode gold, SqlNode pred) {
    return Alignment.of(
            new AstPm().buildNode(gold).indexTree(), new AstPm().buildNode(pred).indexTree())
        .getMatch();
  }

  private Node buildNode(SqlNode tree) {
    return switch (tree) {
      case SqlIdentifier name -> {
        List<String> parts = name.names.stream().map(Ascii::toLowerCase).toList();
        String qualifier = String.join(".", parts.subList(0, parts.size() - 1));
        Origin origin = Origin.of(qualifier, name.isStar() ? "*" : parts.getLast());
        yield new Node(graph, Kind.COLUMN, "column", SqlTypeName.ANY, origin, null, tree);
      }
      case SqlSelect select -> buildBlock(select);
      case SqlOrderBy orderBy -> {
        Node node = buildNode(orderBy.query);
        addClause(node, Role.ORDER, orderBy.orderList);
        addClause(node, Role.LIMIT, orderBy.fetch);
        addClause(node, Role.OFFSET, orderBy.offset);
        yield node;
      }
      case SqlWith with -> {
        Node node = buildNode(with.body);
        addClause(node, Role.INPUT, with.withList);
        yield node;
      }
      case SqlCall call -> buildCall(call);
      case SqlNodeList list ->
          addOperands(createExpressionNode("list", tree), Role.OPERAND, list, true);
      case SqlLiteral literal ->
          new Node(
              graph,
              Kind.LITERAL,
              "literal",
              SqlTypeName.ANY,
              Origin.NONE,
              literal.toValue(),
              tree);
      default ->
          new Node(
              graph, Kind.LITERAL, "literal", SqlTypeName.ANY, Origin.NONE, tree.toString(), tree);
    };
  }

  private Node buildBlock(SqlSelect select) {
    Node node = Node.createOperator(graph, "select", null, select);
    if (select.isDistinct()) {
      node.addChild(Role.DISTINCT, Node.createOperator(graph, "distinct", null, select));
    }
    addClause(node, Role.OUTPUT, select.getSelectList());
    addClause(node, Role.INPUT, select.getFrom());
    addClause(node, Role.WHERE, select.getWhere());
    addClause(node, Role.GROUP, select.getGroup());
    addClause(node, Role.HAVING, select.getHaving());
    addClause(node, Role.HAVING, select.getQualify());
    addClause(node, Role.OPERAND, select.getWindowList());
    return node;
  }

  private void addClause(Node block, Role role, @Nullable SqlNode clause) {
    switch (clause) {
      case null -> {}
      case SqlNodeList list -> {
        for (int index = 0; index < list.size(); index++) {
          block.addChild(
              role, role == Role.ORDER ? index : Edge.UNORDERED, buildNode(list.get(index)));
        }
      }
      case SqlCall call when call.getKind() == SqlKind.AND ->
          call.getOperandList().forEach(conjunct -> addClause(block, role, conjunct));
      case SqlJoin join -> {
        addClause(block, role, join.getLeft());
        addClause(block, role, join.getRight());
        addClause(block, Role.ON, join.getCondition());
        if (join.getJoinType().generatesNullsOnLeft()
            || join.getJoinType().generatesNullsOnRight()) {
          block.addChild(
              role, Node.createOperator(graph, join.getJoinType().lowerName, null, join));
        }
      }
      default -> block.addChild(role, buildNode(clause));
    }
  }

  private Node buildCall(SqlCall call) {
    String label =
        call.isA(SqlKind.BINARY_COMPARISON)
            ? ExprGraphBuilder.getLabel(call.getOperator())
            : Ascii.toLowerCase(call.getOperator().getName());
    Node node = createExpressionNode(label, call);
    SqlLiteral quantifier = call.getFunctionQuantifier();
    if (quantifier != null) {
      node.addChild(Role.DISTINCT, buildNode(quantifier));
    }
    Role role = SyntaxTrees.isQuery(call) ? Role.INPUT : Role.OPERAND;
    return addOperands(node, role, call.getOperandList(), !COMMUTATIVE.contains(call.getKind()));
  }

  private Node createExpressionNode(String label, SqlNode tree) {
    return new Node(graph, Kind.EXPRESSION, label, SqlTypeName.ANY, Origin.NONE, null, tree);
  }

  private Node addOperands(
      Node node, Role role, List<? extends @Nullable SqlNode> operands, boolean ordered) {
    for (int index = 0; index < operands.size(); index++) {
      SqlNode operand = operands.get(index);
      if (operand != null) {
        node.addChild(role, ordered ? index : Edge.UNORDERED, buildNode(operand));
      }
    }
    return node;
  }
}
