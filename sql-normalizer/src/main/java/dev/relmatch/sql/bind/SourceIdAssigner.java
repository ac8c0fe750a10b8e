package dev.relmatch.sql.bind;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Renumbers a plan's sources from 1. Each copy of a subquery that the binder duplicated, such as
 * the left operand of BETWEEN, gets distinct ids. The same pass gives each call the dialect's own
 * definition.
 */
final class SourceIdAssigner {
  private final Map<Integer, Integer> idMapping = new HashMap<>();
  private final Map<Plan.Shared, Plan> renumberedCtes = new HashMap<>();
  private final BindingContext context;
  private int lastId;

  private SourceIdAssigner(BindingContext context) {
    this.context = context;
  }

  static Plan assignSourceIds(Plan plan, BindingContext context) {
    return new SourceIdAssigner(context).renumberPlan(plan);
  }

  private Plan renumberPlan(Plan plan) {
    return switch (plan) {
      case Select select -> {
        List<Source> sources = new ArrayList<>(select.sources().size());
        for (Source source : select.sources()) {
          sources.add(
              new Source(allocateId(source.id()), source.plan(), source.join(), source.on()));
        }
        yield Plans.map(select.withSources(sources), this::renumberPlan, this::renumberExpr);
      }
      case Plan.Recursion recursion -> {
        int id = allocateId(recursion.id());
        yield new Plan.Recursion(
            id,
            renumberPlan(recursion.seed()),
            renumberPlan(recursion.step()),
            recursion.all(),
            recursion.types());
      }
      case Plan.Shared shared -> renumberCte(shared);
      case Plan.RecursionRef ref -> new Plan.RecursionRef(getMappedId(ref.id()), ref.types());
      case Plan.Scan _, Plan.SetOperation _, Plan.TableFunction _ ->
          Plans.map(plan, this::renumberPlan, this::renumberExpr);
    };
  }

  /** A CTE with one reference is inlined. */
  private Plan renumberCte(Plan.Shared shared) {
    if (!context.reusedCtes.contains(shared)) {
      return renumberPlan(shared.definition());
    }
    if (!renumberedCtes.containsKey(shared)) {
      renumberedCtes.put(shared, shared.withDefinition(renumberPlan(shared.definition())));
    }
    return renumberedCtes.get(shared);
  }

  private Expr renumberExpr(Expr expr) {
    if (expr instanceof Expr.ColumnRef ref) {
      return new Expr.ColumnRef(getMappedId(ref.source()), ref.index(), ref.type());
    }
    Expr mapped = context.functions.specialize(Exprs.mapChildren(expr, this::renumberExpr));
    return mapped instanceof Expr.Subquery subquery
        ? Exprs.withPlan(subquery, renumberPlan(subquery.plan()))
        : mapped;
  }

  private int allocateId(int id) {
    idMapping.put(id, ++lastId);
    return lastId;
  }

  private int getMappedId(int id) {
    Integer mappedId = idMapping.get(id);
    if (mappedId == null) {
      throw new IllegalStateException("source " + id + " is out of scope");
    }
    return mappedId;
  }
}
