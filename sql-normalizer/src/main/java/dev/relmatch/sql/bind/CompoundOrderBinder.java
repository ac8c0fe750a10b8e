package dev.relmatch.sql.bind;

import dev.relmatch.grammar.Construct;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.dialect.BoundValue;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;

/**
 * The ORDER BY of a set operation, where a term is a position, or else an alias or an expression
 * from the select list of any operand, the leftmost first.
 *
 * @param result the columns of the set operation
 */
record CompoundOrderBinder(SqlNode query, SelectItems result, Scope enclosingScope) {
  BoundValue bindTerm(SqlNode node) {
    if (Construct.of(node) == Construct.COLLATE) {
      return ExprBinder.applyCollation(
          bindTerm(((SqlCall) node).operand(0)), (SqlCall) node, enclosingScope.context());
    }
    BoundColumn item = result.findByOrdinal(node, Clause.ORDER_BY, enclosingScope.context());
    if (item != null) {
      return item.value();
    }
    int columnIndex = findColumnIndex(node, query);
    if (columnIndex < 0) {
      throw PlanningException.ofUnsupported("an ORDER BY term matches no column of the result");
    }
    return result.items().get(columnIndex).value();
  }

  private int findColumnIndex(SqlNode term, SqlNode operand) {
    if (SetOperationBinder.getOperationKind(Construct.of(operand)) != null) {
      SqlCall call = (SqlCall) operand;
      int left = findColumnIndex(term, call.operand(0));
      return left >= 0 ? left : findColumnIndex(term, call.operand(1));
    }
    if (!(operand instanceof SqlSelect select)) {
      return -1;
    }
    Scope emptyScope = enclosingScope.createBlockScope(FromNamespace.EMPTY);
    SqlNode from = select.getFrom();
    Scope scope =
        from == null
            ? emptyScope
            : emptyScope.withNames(
                new FromBinder(emptyScope).bind(from, FromNamespace.EMPTY).names());
    SelectItems selectItems =
        SelectItems.bind(select.getSelectList(), scope.withClause(Clause.SELECT));
    BoundColumn namedItem = selectItems.findByName(term, enclosingScope.context());
    if (namedItem != null) {
      return selectItems.items().indexOf(namedItem);
    }
    try {
      BoundValue value = new ExprBinder(scope.withClause(Clause.ORDER_BY)).bind(term);
      List<BoundValue> items = selectItems.items().stream().map(BoundColumn::value).toList();
      return BoundValue.toExprs(items).indexOf(value.expr());
    } catch (PlanningException failure) {
      if (failure.getKind() == PlanningException.Kind.INVALID) {
        return -1;
      }
      throw failure;
    }
  }
}
