package dev.relmatch.graph.relnode;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import java.util.List;
import org.apache.calcite.rel.core.Aggregate.AggCallBinding;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * Selects the operator of a call: Calcite's own where it accepts the operand types and yields the
 * plan's result type, otherwise a {@link DialectOperator} or {@link DialectAggregate}.
 */
record OperatorResolver(CalciteTypeFactory typeFactory) {
  SqlOperator resolveCall(Call call, List<RelDataType> operandTypes, RelDataType type) {
    SqlOperator operator = findCalciteOperator(call, operandTypes, type);
    if (operator != null
        && !operator.isAggregator()
        && operator.validRexOperands(operandTypes.size(), Litmus.IGNORE)) {
      return operator;
    }
    return call.op() == Op.FUNCTION || call.op() == Op.OPAQUE
        ? new DialectOperator(call.name(), null, type, call.op() == Op.FUNCTION)
        : new DialectOperator(
            Ascii.toLowerCase(call.op().name()), Strings.emptyToNull(call.name()), type, true);
  }

  private static @Nullable SqlOperator findCalciteOperator(
      Call call, List<RelDataType> operandTypes, RelDataType type) {
    boolean unqualified = call.name().isEmpty();
    boolean comparable = unqualified && CalciteTypeFactory.haveSameFamily(operandTypes);
    boolean numeric = operandTypes.stream().allMatch(SqlTypeUtil::isNumeric);
    boolean integral = operandTypes.stream().allMatch(SqlTypeUtil::isIntType);
    // Calcite's result is an integer exactly when all operands are, which decides truncation.
    boolean arithmetic =
        unqualified
            && numeric
            && SqlTypeUtil.isNumeric(type)
            && integral == SqlTypeUtil.isIntType(type);
    boolean textual = operandTypes.stream().allMatch(SqlTypeUtil::isCharacter);
    return switch (call.op()) {
      case AND -> SqlStdOperatorTable.AND;
      case OR -> SqlStdOperatorTable.OR;
      case NOT -> SqlStdOperatorTable.NOT;
      case IS_NULL -> SqlStdOperatorTable.IS_NULL;
      case EQ -> comparable ? SqlStdOperatorTable.EQUALS : null;
      case NE -> comparable ? SqlStdOperatorTable.NOT_EQUALS : null;
      case LT -> comparable ? SqlStdOperatorTable.LESS_THAN : null;
      case LE -> comparable ? SqlStdOperatorTable.LESS_THAN_OR_EQUAL : null;
      case GT -> comparable ? SqlStdOperatorTable.GREATER_THAN : null;
      case GE -> comparable ? SqlStdOperatorTable.GREATER_THAN_OR_EQUAL : null;
      case IS -> comparable ? SqlStdOperatorTable.IS_NOT_DISTINCT_FROM : null;
      case LIKE ->
          !textual ? null : unqualified ? SqlStdOperatorTable.LIKE : SqlLibraryOperators.ILIKE;
      case CASE -> hasUniformBranches(call, operandTypes, type) ? SqlStdOperatorTable.CASE : null;
      case COALESCE ->
          hasUniformBranches(call, operandTypes, type) ? SqlStdOperatorTable.COALESCE : null;
      case ADD -> arithmetic ? SqlStdOperatorTable.PLUS : null;
      case SUBTRACT -> arithmetic ? SqlStdOperatorTable.MINUS : null;
      case MULTIPLY -> arithmetic ? SqlStdOperatorTable.MULTIPLY : null;
      case DIVIDE -> arithmetic ? SqlStdOperatorTable.DIVIDE : null;
      case MODULO -> arithmetic && integral ? SqlStdOperatorTable.MOD : null;
      case NEGATE -> arithmetic ? SqlStdOperatorTable.UNARY_MINUS : null;
      case CONCAT -> textual && unqualified ? SqlStdOperatorTable.CONCAT : null;
      // Engines differ in how every other cast rounds, parses and formats.
      case CAST ->
          numeric && type.getSqlTypeName() == SqlTypeName.DOUBLE ? SqlStdOperatorTable.CAST : null;
      case FUNCTION -> findDefinedOperator(call.function(), operandTypes.size());
      case COERCE, COLLATE, NOW, OPAQUE -> null;
    };
  }

  private static boolean hasUniformBranches(
      Call call, List<RelDataType> operandTypes, RelDataType type) {
    List<RelDataType> types = Lists.newArrayList(type);
    for (int index = 0; index < operandTypes.size(); index++) {
      if (!ExprLowerer.isCondition(call, index)) {
        types.add(operandTypes.get(index));
      }
    }
    return operandTypes.size() > 1 && CalciteTypeFactory.haveSameFamily(types);
  }

  /** Returns the Calcite operator of {@code function} if it takes {@code operandCount} operands. */
  private static @Nullable SqlOperator findDefinedOperator(
      FunctionDefinition function, int operandCount) {
    SqlOperator operator = function.getCalciteOperator();
    return operator == null
            || operator.getOperandTypeChecker() == null
            || operator.getKind() == SqlKind.COUNT
            || operator.getOperandCountRange().isValidCount(operandCount)
        ? operator
        : null;
  }

  SqlAggFunction resolveAggregate(Expr.Aggregate call, List<RelDataType> operandTypes) {
    RelDataType type = typeFactory.convertType(call.type());
    return findDefinedOperator(call.function(), operandTypes.size())
                instanceof SqlAggFunction function
            && (!call.distinct() || function.getDistinctOptionality() != Optionality.IGNORED)
            && (call.filter().equals(Literal.TRUE) || function.allowsFilter())
            && !function.requiresOver()
            && function.requiresGroupOrder() != Optionality.MANDATORY
            && hasResultType(function, operandTypes, type)
        ? function
        : new DialectAggregate(call.name(), type, false, false);
  }

  SqlAggFunction resolveWindow(Expr.Window call, List<RelDataType> operandTypes) {
    RelDataType type = typeFactory.convertType(call.type());
    return findDefinedOperator(call.function(), operandTypes.size())
                instanceof SqlAggFunction function
            && function.requiresGroupOrder() != Optionality.MANDATORY
            && hasResultType(function, operandTypes, type)
        ? function
        : new DialectAggregate(call.name(), type, false, false);
  }

  private boolean hasResultType(
      SqlAggFunction function, List<RelDataType> operandTypes, RelDataType expected) {
    RelDataType inferred =
        function.inferReturnType(
            new AggCallBinding(typeFactory, function, List.of(), operandTypes, true, false));
    return CalciteTypeFactory.haveSameFamily(List.of(inferred, expected))
        && SqlTypeUtil.isIntType(inferred) == SqlTypeUtil.isIntType(expected);
  }
}
