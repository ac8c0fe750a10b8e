package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.dialect.Semantics;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.schema.Table;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Metadata computed once per schema and shared by all its queries. Thread-safe. */
public final class SchemaMetadata {
  private final Planner planner;
  private final Semantics semantics;
  private final StructuralOrder order;
  private final Map<Table, List<Expr>> checksByTable = new ConcurrentHashMap<>();

  public SchemaMetadata(Planner planner) {
    this.planner = planner;
    this.semantics = planner.getSchema().dialect().getSemantics();
    this.order = new StructuralOrder(planner.getSchema());
  }

  public Semantics getSemantics() {
    return semantics;
  }

  public StructuralOrder getOrder() {
    return order;
  }

  Table getTable(String name) {
    return planner.getSchema().table(name).orElseThrow();
  }

  /** The conjuncts of the table's CHECK conditions, over source 0. */
  List<Expr> getChecks(Table table) {
    if (table.checks().isEmpty()) {
      return List.of();
    }
    return checksByTable.computeIfAbsent(
        table, key -> Exprs.splitConjuncts(Exprs.createAnd(planner.getChecks(key))));
  }
}
