package dev.relmatch.sql.bind;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.Table;
import java.util.ArrayList;
import java.util.List;

/**
 * One item of a FROM clause.
 *
 * @param name its alias, else its own name; empty for a subquery without an alias
 */
record FromItem(String name, Source source, List<BoundColumn> fields) {
  static FromItem of(BindingContext context, Source source, Table table) {
    List<BoundColumn> fields = new ArrayList<>(table.columns().size());
    for (Column column : table.columns()) {
      Expr reference = new Expr.ColumnRef(source.id(), fields.size(), column.type());
      fields.add(new BoundColumn(column.name(), context.typing.bindColumn(reference, column)));
    }
    return new FromItem(table.path().getLast(), source, fields);
  }
}
