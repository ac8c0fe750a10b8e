package dev.relmatch.graph.relnode;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.SortKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelFieldCollation.Direction;
import org.apache.calcite.rel.RelFieldCollation.NullDirection;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Collects the fields of one Project. Methods that add a field return its index. */
final class ProjectBuilder {
  private final PlanLowerer lowerer;
  private final RelNode input;
  private final RowScope scope;
  private final ExprLowerer exprLowerer;
  private final List<@Nullable Expr> exprs = new ArrayList<>();
  private final List<RexNode> fields = new ArrayList<>();

  ProjectBuilder(
      PlanLowerer lowerer,
      RelNode input,
      ToIntFunction<Expr> fieldFinder,
      @Nullable RowScope outer) {
    this.lowerer = lowerer;
    this.input = input;
    scope = new RowScope(List.of(input), fieldFinder, outer);
    exprLowerer = new ExprLowerer(lowerer, scope);
  }

  /** Projects the first {@code fieldCount} fields of {@code input}. */
  static RelNode createPrefixProject(PlanLowerer lowerer, RelNode input, int fieldCount) {
    ProjectBuilder builder = new ProjectBuilder(lowerer, input, _ -> -1, null);
    for (int index = 0; index < fieldCount; index++) {
      builder.addRex(null, RexInputRef.of(index, input.getRowType()));
    }
    return builder.createProject(List.of());
  }

  int addField(Expr expr) {
    return addRex(expr, exprLowerer.lowerExpr(expr));
  }

  int addFieldIfAbsent(Expr expr) {
    int index = exprs.indexOf(expr);
    return index < 0 ? addField(expr) : index;
  }

  /**
   * Adds {@code condition IS TRUE}, because Calcite requires an aggregate's filter to be NOT NULL.
   */
  int addAggregateFilter(Expr condition) {
    return addRex(
        null,
        lowerer.rexBuilder.makeCall(
            SqlStdOperatorTable.IS_TRUE, exprLowerer.lowerCondition(condition)));
  }

  /** Adds the missing fields of {@code keys}. A collation cannot name one field twice. */
  RelCollation addSortKeys(List<SortKey> keys) {
    List<RelFieldCollation> collations = new ArrayList<>();
    BitSet usedFields = new BitSet();
    for (SortKey key : keys) {
      int index = addFieldIfAbsent(key.expr());
      index = usedFields.get(index) ? addField(key.expr()) : index;
      usedFields.set(index);
      collations.add(
          new RelFieldCollation(
              index,
              key.descending() ? Direction.DESCENDING : Direction.ASCENDING,
              key.nullsFirst() ? NullDirection.FIRST : NullDirection.LAST));
    }
    return keys.isEmpty() ? RelCollations.EMPTY : RelCollations.of(collations);
  }

  private int addRex(@Nullable Expr expr, RexNode field) {
    exprs.add(expr);
    fields.add(field);
    return fields.size() - 1;
  }

  /** Creates the Project; fields without an entry in {@code leadingNames} get derived names. */
  RelNode createProject(List<String> leadingNames) {
    List<@Nullable String> names = new ArrayList<>();
    for (RexNode field : fields) {
      if (names.size() < leadingNames.size() && !leadingNames.get(names.size()).isEmpty()) {
        names.add(leadingNames.get(names.size()));
      } else {
        names.add(
            field instanceof RexInputRef ref
                ? input.getRowType().getFieldList().get(ref.getIndex()).getName()
                : null);
      }
    }
    return new LogicalProject(
        lowerer.cluster,
        lowerer.traits,
        List.of(),
        input,
        fields,
        lowerer.typeFactory.createStructType(
            RexUtil.types(fields),
            SqlValidatorUtil.uniquify(
                names, SqlValidatorUtil.F_SUGGESTER, /* caseSensitive= */ false)),
        scope.getVariables());
  }
}
