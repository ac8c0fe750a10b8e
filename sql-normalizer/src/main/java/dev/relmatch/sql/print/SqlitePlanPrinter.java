package dev.relmatch.sql.print;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Emulates the plan operators that SQLite has no syntax for. */
final class SqlitePlanPrinter extends PlanPrinter {
  SqlitePlanPrinter(SourceNames names) {
    super(names);
  }

  @Override
  ExprPrinter createExprPrinter() {
    return new SqliteExprPrinter(names, this);
  }

  /** Numbering each row's copies turns INTERSECT ALL and EXCEPT ALL into their set forms. */
  @Override
  String printSetOperation(SetOperation operation, List<String> aliases) {
    if (!operation.all() || operation.kind() == SetOperation.Kind.UNION) {
      return super.printSetOperation(operation, aliases);
    }
    List<String> columns = SourceNames.generateColumnNames(operation);
    String columnList = String.join(", ", columns);
    StringJoiner numberedInputs = new StringJoiner(" " + operation.kind() + " ");
    for (Plan input : operation.inputs()) {
      numberedInputs.add(
          "SELECT *, row_number() OVER (PARTITION BY "
              + columnList
              + ") FROM ("
              + printPlan(input, columns)
              + ")");
    }
    return "SELECT " + columnList + " FROM (" + numberedInputs + ")";
  }

  /** Without GROUP BY, SQLite aggregates only if an output contains an aggregate. */
  @Override
  List<String> printOutputs(Select select) {
    List<String> outputs = new ArrayList<>(super.printOutputs(select));
    Grouping grouping = select.grouping();
    if (grouping != null
        && grouping.keys().isEmpty()
        && select.outputs().stream()
            .noneMatch(output -> Exprs.contains(output, Expr.Aggregate.class::isInstance))) {
      outputs.set(0, "CASE WHEN count(*) >= 0 THEN " + outputs.getFirst() + " END");
    }
    return outputs;
  }

  @Override
  String printGroupBy(Grouping grouping) {
    if (!grouping.sets().isEmpty()) {
      throw new UnsupportedOperationException("SQLite has no grouping sets");
    }
    return super.printGroupBy(grouping);
  }
}
