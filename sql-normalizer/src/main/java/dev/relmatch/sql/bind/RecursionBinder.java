package dev.relmatch.sql.bind;

import com.google.common.collect.Lists;
import dev.relmatch.grammar.Construct;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.dialect.ResolutionRule;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** Binds a CTE that is a union whose last operand, the step, reads the CTE itself. */
final class RecursionBinder {
  private final WithScope.Cte cte;
  private final Scope scope;
  private final BindingContext context;
  private final SqlCall union;

  RecursionBinder(WithScope.Cte cte, Scope scope) {
    this.cte = cte;
    this.scope = scope;
    context = scope.context();
    union = (SqlCall) getBody(cte);
  }

  static boolean isRecursive(WithScope.Cte cte, BindingContext context) {
    Construct construct = Construct.of(getBody(cte));
    return (construct == Construct.UNION || construct == Construct.UNION_ALL)
        && ((SqlCall) getBody(cte)).operand(1) instanceof SqlSelect step
        && referencesTable(step.getFrom(), cte.name, context);
  }

  private static SqlNode getBody(WithScope.Cte cte) {
    return cte.item.query instanceof SqlOrderBy orderBy ? orderBy.query : cte.item.query;
  }

  private static boolean referencesTable(
      @Nullable SqlNode from, String table, BindingContext context) {
    if (from instanceof SqlJoin join) {
      return referencesTable(join.getLeft(), table, context)
          || referencesTable(join.getRight(), table, context);
    }
    SqlNode item =
        from instanceof SqlCall as && Construct.of(as) == Construct.AS ? as.operand(0) : from;
    return item instanceof SqlIdentifier name
        && name.names.size() == 1
        && context.isSameName(context.getName(name, 0), table);
  }

  BoundQuery bind() {
    BoundQuery recursion =
        bindRecursion(
            WithScope.renameColumns(QueryBinder.bind(union.operand(0), scope), cte, context));
    if (!(cte.item.query instanceof SqlOrderBy orderBy)) {
      return recursion;
    }
    if (!orderBy.orderList.isEmpty()) {
      throw PlanningException.ofUnsupported("ORDER BY in a recursive CTE");
    }
    return OrderBinder.wrapWithOrderAndLimit(recursion, union, orderBy, scope);
  }

  /** The step references its own output, so the column types are widened to a fixed point. */
  private BoundQuery bindRecursion(BoundQuery seed) {
    int id = context.allocateSourceId();
    List<BoundColumn> columns = new ArrayList<>();
    for (BoundColumn column : seed.columns()) {
      BoundValue value = context.typing.bindOutput(column.value());
      columns.add(
          new BoundColumn(
              column.name(),
              value.withExpr(new Expr.ColumnRef(id, columns.size(), value.getType()))));
    }
    List<Type> types = seed.plan().types();
    while (true) {
      BoundQuery step = bindStep(new BoundQuery(new Plan.RecursionRef(id, types), columns));
      SetOperationBinder.checkColumnCount(seed, step, "UNION");
      List<Type> widened = new ArrayList<>(step.plan().types());
      List<BoundColumn> merged = new ArrayList<>();
      for (int column = 0; column < types.size(); column++) {
        BoundValue stepValue = step.getValue(column);
        widened.set(
            column,
            stepValue.isNull() ? types.get(column) : types.get(column).union(widened.get(column)));
        merged.add(mergeColumn(columns.get(column), stepValue));
      }
      if (widened.equals(types) && merged.equals(columns)) {
        boolean all = Construct.of(union) == Construct.UNION_ALL;
        return new BoundQuery(
            new Plan.Recursion(id, seed.plan(), step.plan(), all, types), columns);
      }
      if (!Lists.transform(widened, Type::family).equals(Lists.transform(types, Type::family))
          && !context.hasResolution(ResolutionRule.CTES_ARE_MACROS)) {
        throw PlanningException.ofUnsupported("a recursive CTE whose step changes a column's type");
      }
      types = widened;
      columns = merged;
    }
  }

  private BoundQuery bindStep(BoundQuery selfReference) {
    cte.selfReference = selfReference;
    cte.selfReferenceCount = 0;
    context.recursiveStepDepth++;
    BoundQuery step = QueryBinder.bind(union.operand(1), scope);
    context.recursiveStepDepth--;
    cte.selfReference = null;
    if (cte.selfReferenceCount != 1) {
      throw PlanningException.ofUnsupported("several recursive references to " + cte.name);
    }
    return step;
  }

  private BoundColumn mergeColumn(BoundColumn column, BoundValue stepValue) {
    BoundValue merged = context.typing.unifyColumn(List.of(column.value(), stepValue)).result();
    if (!merged.collation().name().isEmpty() && Construct.of(union) == Construct.UNION) {
      throw PlanningException.ofUnsupported("a recursive UNION under a collation");
    }
    return new BoundColumn(column.name(), column.value().withDetail(merged.detail()));
  }
}
