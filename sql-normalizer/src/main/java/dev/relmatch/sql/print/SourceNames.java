package dev.relmatch.sql.print;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.schema.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names under which one plan's sources and their columns are printed. */
final class SourceNames {
  private static final Pattern REGULAR_IDENTIFIER = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  private final boolean exact;
  private final Map<Plan.Shared, String> sharedNames = new LinkedHashMap<>();
  private final Map<Integer, Plan> plans = new HashMap<>();
  private final Map<Integer, String> aliases = new HashMap<>();
  private final Map<Integer, List<String>> columns = new HashMap<>();
  private final Map<String, Integer> aliasCounts = new HashMap<>();

  private SourceNames(Plan scope, boolean exact) {
    this.exact = exact;
    Plans.visit(
        scope,
        plan -> {
          if (plan instanceof Select select) {
            select.sources().forEach(this::addSource);
          }
        },
        _ -> {});
  }

  static SourceNames createExact(Plan scope) {
    return new SourceNames(scope, true);
  }

  static SourceNames createReadable(Plan scope) {
    return new SourceNames(scope, false);
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private void addSource(Source source) {
    plans.put(source.id(), source.plan());
    if (source.plan() instanceof Plan.Shared shared) {
      getSharedName(shared);
    }
    if (!exact) {
      String baseName = source.plan() instanceof Plan.Scan scan ? scan.table().name() : "sub";
      int occurrence = aliasCounts.merge(baseName, 1, Integer::sum);
      aliases.put(
          source.id(), formatIdentifier(occurrence == 1 ? baseName : baseName + "_" + occurrence));
    }
  }

  String formatIdentifier(String name) {
    return !exact && REGULAR_IDENTIFIER.matcher(name).matches() ? name : quote(name);
  }

  Set<Plan.Shared> getSharedPlans() {
    return sharedNames.keySet();
  }

  /**
   * Returns a name that is unique among the shared plans, since CTEs of two clauses may have one
   * name.
   */
  String getSharedName(Plan.Shared shared) {
    return sharedNames.computeIfAbsent(
        shared, _ -> formatIdentifier(shared.name() + "_cte" + (sharedNames.size() + 1)));
  }

  String getAlias(int source) {
    String alias = aliases.get(source);
    return alias != null ? alias : source < 0 ? "u" + -source : "t" + source;
  }

  String formatColumn(ColumnRef ref) {
    List<String> columnNames = getColumnNames(ref.source());
    String name =
        ref.index() < columnNames.size()
            ? formatIdentifier(columnNames.get(ref.index()))
            : "c" + ref.index();
    return exact || plans.size() != 1 ? getAlias(ref.source()) + "." + name : name;
  }

  /** The unquoted column names of a source. */
  List<String> getColumnNames(int source) {
    List<String> cached = columns.get(source);
    if (cached == null) {
      Plan plan = plans.get(source);
      cached = plan == null ? List.of() : deriveColumnNames(plan);
      columns.put(source, cached);
    }
    return cached;
  }

  private List<String> deriveColumnNames(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scan.table().columns().stream().map(Column::name).toList();
      case Plan.TableFunction function -> function.columns();
      case Select select -> exact ? generateColumnNames(plan) : deriveOutputNames(select);
      case Plan.SetOperation _, Plan.Recursion _, Plan.RecursionRef _, Plan.Shared _ ->
          generateColumnNames(plan);
    };
  }

  private List<String> deriveOutputNames(Select select) {
    List<String> names = new ArrayList<>();
    for (Expr output : select.outputs()) {
      String name = deriveOutputName(output);
      names.add(names.contains(name) ? name + "_" + (names.size() + 1) : name);
    }
    return names;
  }

  private String deriveOutputName(Expr output) {
    if (output instanceof ColumnRef ref && ref.index() < getColumnNames(ref.source()).size()) {
      return getColumnNames(ref.source()).get(ref.index());
    }
    return output instanceof Expr.Aggregate aggregate ? aggregate.name() : "value";
  }

  static List<String> generateColumnNames(Plan plan) {
    List<String> names = new ArrayList<>();
    for (int index = 0, columnCount = plan.types().size(); index < columnCount; index++) {
      names.add("c" + index);
    }
    return names;
  }

  /**
   * Returns the table column that {@code expr} references directly or through projections, or null.
   */
  @Nullable Column findBaseColumn(Expr expr) {
    if (!(expr instanceof ColumnRef ref)) {
      return null;
    }
    Plan plan = plans.get(ref.source());
    plan = plan instanceof Plan.Shared shared ? shared.definition() : plan;
    if (plan instanceof Select select) {
      return findBaseColumn(select.outputs().get(ref.index()));
    }
    return plan instanceof Plan.Scan scan ? scan.table().columns().get(ref.index()) : null;
  }
}
