package dev.relmatch.graph;

import com.google.common.base.Ascii;
import dev.relmatch.graph.Edge.Role;
import dev.relmatch.graph.InputRow.AggregateRow;
import dev.relmatch.graph.InputRow.ProjectRow;
import dev.relmatch.graph.InputRow.SourceRow;
import dev.relmatch.graph.Node.Kind;
import dev.relmatch.graph.Node.Origin;
import dev.relmatch.graph.relnode.DialectAggregate;
import dev.relmatch.graph.relnode.DialectOperator;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelFieldCollation.Direction;
import org.apache.calcite.rel.RelFieldCollation.NullDirection;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexLambdaRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/** Builds the subgraphs of RexNodes and aggregate calls for one {@link GraphBuilder}. */
final class ExprGraphBuilder {
  private static final Map<String, String> COMMUTED_COMPARISONS =
      Map.of("eq", "eq", "ne", "ne", "lt", "gt", "le", "ge", "gt", "lt", "ge", "le");

  private final GraphBuilder builder;
  private final Map<CorrelationId, InputRow> correlatedRows = new HashMap<>();

  ExprGraphBuilder(GraphBuilder builder) {
    this.builder = builder;
  }

  /** Makes the correlation variables that {@code rel} sets refer to {@code row}. */
  void bindVariables(RelNode rel, InputRow row) {
    rel.getVariablesSet().forEach(variable -> correlatedRows.put(variable, row));
  }

  Node addChildren(Node node, Role role, List<RexNode> exprs, boolean positional, InputRow row) {
    for (int index = 0; index < exprs.size(); index++) {
      node.addChild(role, positional ? index : Edge.UNORDERED, buildExpr(exprs.get(index), row));
    }
    return node;
  }

  Node addConjuncts(Node node, Role role, RexNode condition, InputRow row) {
    List<RexNode> conjuncts =
        condition.isA(SqlKind.AND) ? ((RexCall) condition).getOperands() : List.of(condition);
    return addChildren(node, role, conjuncts, false, row);
  }

  void addSortKeys(Node node, RelCollation collation, InputRow row) {
    int position = 0;
    for (RelFieldCollation key : collation.getFieldCollations()) {
      addSortKey(
          node, position++, key.direction, key.nullDirection, buildField(row, key.getFieldIndex()));
    }
  }

  private void addSortKey(
      Node node, int position, Direction direction, NullDirection nulls, Node operand) {
    boolean descending = direction.isDescending();
    List<SortKey> keys =
        switch (node.element) {
          case Select select -> select.order();
          case Expr.Aggregate call -> call.order();
          case Expr.Window call -> call.order();
          default -> throw new IllegalStateException(node + " has no sort keys");
        };
    operand.element = keys.get(position).expr();
    Node key =
        builder.createOperator(
            descending ? "desc" : "asc",
            (nulls == NullDirection.FIRST) == descending ? "nulls high" : null,
            keys.get(position));
    node.addChild(Role.ORDER, position, key.addChild(Role.OPERAND, operand));
  }

  /** Builds a new subgraph for the definition of field {@code index}. */
  Node buildField(InputRow row, int index) {
    return buildField(row, index, row);
  }

  private Node buildField(InputRow row, int index, Object reference) {
    Node node =
        switch (row) {
          case SourceRow(List<RelationNode> sources) -> buildColumn(sources, index, reference);
          case ProjectRow(var project, InputRow input) ->
              buildExpr(project.getProjects().get(index), input);
          case AggregateRow groups when groups.findInputField(index) >= 0 ->
              buildField(groups.input(), groups.findInputField(index));
          case AggregateRow groups ->
              buildAggregate(groups.getCall(index), (ProjectRow) groups.input(), reference);
        };
    // The reference, not the shared definition, locates this use in the query.
    node.element = builder.getElement(reference, node.element);
    return node;
  }

  private Node buildColumn(List<RelationNode> sources, int field, Object reference) {
    int index = field;
    for (RelationNode source : sources) {
      if (index < source.getColumnCount()) {
        SqlTypeName type =
            source.rel().getRowType().getFieldList().get(index).getType().getSqlTypeName();
        Node node =
            builder.createNode(
                Kind.COLUMN, "column", type, source.getOrigin(index), null, reference);
        source.getProviders(index).forEach(node::addSource);
        return node;
      }
      index -= source.getColumnCount();
    }
    throw new IllegalStateException("field " + field + " is out of range");
  }

  private Node buildAggregate(AggregateCall call, ProjectRow row, Object reference) {
    Node node = createExpression(getLabel(call.getAggregation()), null, call.getType(), reference);
    for (int index = 0; index < call.getArgList().size(); index++) {
      node.addChild(Role.OPERAND, index, buildField(row, call.getArgList().get(index)));
    }
    if (call.hasFilter()) {
      RexCall isTrue = (RexCall) row.project().getProjects().get(call.filterArg);
      addConjuncts(node, Role.WHERE, isTrue.getOperands().getFirst(), row.input());
    }
    addSortKeys(builder.addDistinct(node, call.isDistinct()), call.getCollation(), row);
    return node;
  }

  Node buildExpr(RexNode expr, InputRow row) {
    return switch (expr) {
      case RexInputRef ref -> buildField(row, ref.getIndex(), ref);
      case RexFieldAccess access
          when access.getReferenceExpr() instanceof RexCorrelVariable variable ->
          buildField(
              Objects.requireNonNull(correlatedRows.get(variable.id)),
              access.getField().getIndex(),
              access);
      case RexLiteral literal -> createLiteral(getLiteralValue(literal), literal);
      case RexSubQuery subquery -> buildSubquery(subquery, row);
      case RexLambda lambda ->
          createExpression("lambda", null, lambda.getType(), lambda)
              .addChild(Role.OPERAND, 0, buildExpr(lambda.getExpression(), row));
      case RexLambdaRef parameter ->
          createExpression("parameter", parameter.getName(), parameter.getType(), parameter);
      case RexOver call -> buildWindow(call, row);
      case RexCall call -> buildCall(call, row);
      default -> throw new IllegalStateException("unexpected expression of kind " + expr.getKind());
    };
  }

  private Node createLiteral(@Nullable Object value, RexNode literal) {
    return builder.createNode(
        Kind.LITERAL, "literal", literal.getType().getSqlTypeName(), Origin.NONE, value, literal);
  }

  private Node createExpression(
      String label, @Nullable Object detail, RelDataType type, Object calciteNode) {
    return builder.createNode(
        Kind.EXPRESSION, label, type.getSqlTypeName(), Origin.NONE, detail, calciteNode);
  }

  private static @Nullable Object getLiteralValue(RexLiteral literal) {
    if (literal.isNull()) {
      return null;
    }
    return switch (literal.getType().getSqlTypeName()) {
      case BOOLEAN -> literal.isAlwaysTrue() ? 1L : 0L;
      case INTEGER, BIGINT -> literal.getValueAs(Long.class);
      case DECIMAL -> literal.getValueAs(BigDecimal.class);
      case DOUBLE -> literal.getValueAs(Double.class);
      case DATE -> String.valueOf(literal.getValueAs(DateString.class));
      case TIME -> String.valueOf(literal.getValueAs(TimeString.class));
      case TIMESTAMP -> String.valueOf(literal.getValueAs(TimestampString.class));
      case BINARY -> Ascii.toUpperCase(String.valueOf(literal.getValue()));
      default -> literal.getValueAs(String.class);
    };
  }

  private Node buildSubquery(RexSubQuery subquery, InputRow row) {
    String comparison =
        subquery.getOperator() instanceof SqlQuantifyOperator some
            ? getLabel(some.comparisonKind)
            : null;
    Node node =
        createExpression(
            getLabel(subquery.getOperator()), comparison, subquery.getType(), subquery);
    return addChildren(node, Role.OPERAND, subquery.getOperands(), true, row)
        .addChild(Role.INPUT, builder.buildRelation(subquery.rel, true).node());
  }

  private Node buildWindow(RexOver call, InputRow row) {
    RexWindow window = call.getWindow();
    DialectAggregate function =
        call.getOperator() instanceof DialectAggregate dialect ? dialect : null;
    String frame = formatFrame(window, function != null && function.hasGroupsFrame());
    Node node = createExpression(getLabel(call.getOperator()), frame, call.getType(), call);
    List<RexNode> operands = call.getOperands();
    if (function != null && function.hasFilterOperand()) {
      addChildren(node, Role.OPERAND, operands.subList(0, operands.size() - 1), true, row);
      addConjuncts(node, Role.WHERE, operands.getLast(), row);
    } else {
      addChildren(node, Role.OPERAND, operands, true, row);
    }
    builder.addDistinct(
        addChildren(node, Role.GROUP, window.partitionKeys, false, row), call.isDistinct());
    int position = 0;
    for (RexFieldCollation key : window.orderKeys) {
      addSortKey(
          node,
          position++,
          key.getDirection(),
          key.getNullDirection(),
          buildExpr(key.getKey(), row));
    }
    return node;
  }

  /** Returns {@code over}, followed by the frame unless it is the default. */
  private static String formatFrame(RexWindow window, boolean groupsFrame) {
    boolean defaultEnd = window.orderKeys.isEmpty() || window.getUpperBound().isCurrentRow();
    boolean excludes = window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER;
    if (!window.isRows() && window.getLowerBound().isUnbounded() && defaultEnd && !excludes) {
      return "over";
    }
    return "over "
        + (groupsFrame ? "GROUPS" : window.isRows() ? "ROWS" : "RANGE")
        + (" BETWEEN " + window.getLowerBound() + " AND " + window.getUpperBound())
        + (excludes ? " " + window.getExclude() : "");
  }

  private Node buildCall(RexCall call, InputRow row) {
    if (call.isA(SqlKind.CAST) && SqlTypeUtil.isBoolean(call.getType())) {
      // Only the lowering casts to BOOLEAN with Calcite's operator.
      return buildExpr(call.getOperands().getFirst(), row);
    }
    String label = getLabel(call.getOperator());
    if (label.equals(DialectOperator.LITERAL) && getQualifier(call) != null) {
      return createLiteral(getQualifier(call), call);
    }
    if (COMMUTED_COMPARISONS.containsKey(label) && call.operandCount() == 2) {
      return buildComparison(label, call, row);
    }
    boolean commutes = List.of("and", "or", "is", "add", "multiply").contains(label);
    return addChildren(
        createExpression(label, getQualifier(call), call.getType(), call),
        Role.OPERAND,
        call.getOperands(),
        !commutes,
        row);
  }

  /** Orders the operands so that {@code 5 < age} and {@code age > 5} produce the same graph. */
  private Node buildComparison(String label, RexCall call, InputRow row) {
    Node left = buildExpr(call.getOperands().getFirst(), row);
    Node right = buildExpr(call.getOperands().getLast(), row);
    int order = Integer.compare(getOperandRank(left), getOperandRank(right));
    boolean mirror = order == 0 ? left.toString().compareTo(right.toString()) > 0 : order > 0;
    String commutedLabel = COMMUTED_COMPARISONS.getOrDefault(label, label);
    boolean commutes = commutedLabel.equals(label);
    return createExpression(mirror ? commutedLabel : label, null, call.getType(), call)
        .addChild(Role.OPERAND, commutes ? Edge.UNORDERED : 0, mirror ? right : left)
        .addChild(Role.OPERAND, commutes ? Edge.UNORDERED : 1, mirror ? left : right);
  }

  private static int getOperandRank(Node node) {
    return node.getKind() == Kind.LITERAL ? 2 : node.hasLabel("scalar") ? 1 : 0;
  }

  private static @Nullable String getQualifier(RexCall call) {
    if (getLabel(call.getOperator()).equals("cast")
        && call.getType().getSqlTypeName() == SqlTypeName.DOUBLE) {
      return "double";
    }
    return switch (call.getOperator()) {
      case DialectOperator operator -> operator.getQualifier();
      case SqlLikeOperator like when !like.isCaseSensitive() -> "nocase";
      default -> null;
    };
  }

  static String getLabel(SqlOperator operator) {
    return switch (operator) {
      case DialectOperator dialect -> dialect.getLabel();
      case DialectAggregate dialect -> dialect.getLabel();
      default -> {
        String label = getLabel(operator.getKind());
        yield label != null
            ? label
            : operator.getName().equals("||") ? "concat" : Ascii.toLowerCase(operator.getName());
      }
    };
  }

  /** Returns the label of an operator whose label is not its name, or null. */
  static @Nullable String getLabel(SqlKind kind) {
    return switch (kind) {
      case EQUALS -> "eq";
      case NOT_EQUALS -> "ne";
      case LESS_THAN -> "lt";
      case LESS_THAN_OR_EQUAL -> "le";
      case GREATER_THAN -> "gt";
      case GREATER_THAN_OR_EQUAL -> "ge";
      case IS_NOT_DISTINCT_FROM -> "is";
      case IS_NULL -> "is_null";
      case LIKE -> "like";
      case PLUS -> "add";
      case MINUS -> "subtract";
      case TIMES -> "multiply";
      case DIVIDE -> "divide";
      case MOD -> "modulo";
      case MINUS_PREFIX -> "negate";
      case IN, SOME -> "some";
      case SCALAR_QUERY -> "scalar";
      default -> null;
    };
  }
}
