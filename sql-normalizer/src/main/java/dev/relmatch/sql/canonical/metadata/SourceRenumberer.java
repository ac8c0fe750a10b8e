package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Subquery;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.Recursion;
import dev.relmatch.sql.plan.Plan.RecursionRef;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives sources new ids, each block's before those of the blocks inside it, and gives each column
 * use the type that its source has now.
 */
public final class SourceRenumberer {
  private final IntSupplier idSupplier;
  private final Map<Integer, Integer> newIdByOldId = new HashMap<>();
  private final Map<Integer, Plan> planById = new HashMap<>();

  /** The renumbered shared plans; null if they keep their ids, as in a copy within one query. */
  private final @Nullable Map<Plan.Shared, Plan> renumberedCtes;

  SourceRenumberer(IntSupplier idSupplier) {
    this(idSupplier, null);
  }

  private SourceRenumberer(
      IntSupplier idSupplier, @Nullable Map<Plan.Shared, Plan> renumberedCtes) {
    this.idSupplier = idSupplier;
    this.renumberedCtes = renumberedCtes;
  }

  /** The block with its sources numbered from 0. */
  public static Select renumberFromZero(Select select) {
    int[] nextId = {0};
    return new SourceRenumberer(() -> nextId[0]++, new HashMap<>()).apply(select);
  }

  Select apply(Select select) {
    for (Source source : select.sources()) {
      newIdByOldId.put(source.id(), idSupplier.getAsInt());
    }
    List<Source> sources = new ArrayList<>();
    for (Source source : select.sources()) {
      int id = newIdByOldId.getOrDefault(source.id(), source.id());
      Plan plan = apply(source.plan());
      planById.put(id, plan);
      sources.add(new Source(id, plan, source.join(), source.on()));
    }
    return Plans.map(select.withSources(sources), plan -> plan, this::apply);
  }

  private Plan apply(Plan plan) {
    return switch (plan) {
      case Select select -> apply(select);
      case Recursion recursion -> {
        int id = idSupplier.getAsInt();
        newIdByOldId.put(recursion.id(), id);
        yield new Recursion(
            id,
            apply(recursion.seed()),
            apply(recursion.step()),
            recursion.all(),
            recursion.types());
      }
      case Plan.Shared shared -> {
        if (renumberedCtes != null && !renumberedCtes.containsKey(shared)) {
          renumberedCtes.put(shared, shared.withDefinition(apply(shared.definition())));
        }
        yield renumberedCtes == null ? shared : renumberedCtes.getOrDefault(shared, shared);
      }
      case RecursionRef(int id, List<Type> types) ->
          new RecursionRef(newIdByOldId.getOrDefault(id, id), types);
      case Scan _, Plan.SetOperation _, Plan.TableFunction _ ->
          Plans.map(plan, this::apply, this::apply);
    };
  }

  Expr apply(Expr expr) {
    if (expr instanceof ColumnRef column) {
      Integer id = newIdByOldId.get(column.source());
      return id == null ? column : new ColumnRef(id, column.index(), resolveType(column, id));
    }
    Expr mapped = Exprs.mapChildren(expr, this::apply);
    return mapped instanceof Subquery subquery
        ? Exprs.withPlan(subquery, apply(subquery.plan()))
        : mapped;
  }

  private Type resolveType(ColumnRef column, int id) {
    Plan plan = planById.get(id);
    if (plan == null || plan instanceof Scan) {
      return column.type();
    }
    Type currentType = plan.types().get(column.index());
    return column.type().union(currentType).hasSameFamily(column.type())
        ? currentType
        : column.type();
  }
}
