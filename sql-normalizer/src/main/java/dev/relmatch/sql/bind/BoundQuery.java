package dev.relmatch.sql.bind;

import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.dialect.Collation;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * A bound query and its output columns.
 *
 * @param columns for a {@link Select}, each value is the output itself; otherwise a placeholder
 */
record BoundQuery(Plan plan, List<BoundColumn> columns) {
  /** Returns the output columns as references to the source {@code sourceId}. */
  List<BoundColumn> toSourceColumns(int sourceId, BindingContext context) {
    List<Type> types = plan.types();
    List<BoundColumn> fields = new ArrayList<>(columns.size());
    for (int index = 0; index < columns.size(); index++) {
      BoundValue output = context.typing.bindOutput(columns.get(index).value());
      Collation collation = output.collation();
      BoundValue reference =
          output
              .withExpr(new Expr.ColumnRef(sourceId, index, types.get(index)))
              .withCollation(
                  Collation.ofImplicit(collation.name()).withApplied(collation.applied()));
      fields.add(new BoundColumn(columns.get(index).name(), reference));
    }
    return fields;
  }

  /** {@code SELECT * FROM (this)}. */
  BoundQuery wrapInSelect(BindingContext context) {
    int sourceId = context.allocateSourceId();
    List<BoundColumn> fields = toSourceColumns(sourceId, context);
    List<Expr> outputs = new ArrayList<>(fields.size());
    for (BoundColumn field : fields) {
      outputs.add(field.value().expr());
    }
    return new BoundQuery(
        Select.of(List.of(Source.ofInner(sourceId, plan)), List.of(), outputs), fields);
  }

  /**
   * Returns an equivalent block whose outputs can be converted without changing its set of rows.
   */
  BoundQuery toConvertible(BindingContext context) {
    return plan instanceof Select select && !select.distinct() ? this : wrapInSelect(context);
  }

  BoundValue getValue(int column) {
    return columns.get(column).value();
  }

  /** Returns the plan of a {@link #toConvertible} query with {@code outputs} replaced. */
  Select withOutputs(List<Expr> outputs) {
    return ((Select) plan).withOutputs(outputs);
  }

  List<Expr> getOutputs() {
    return ((Select) plan).outputs();
  }
}
