package dev.relmatch.sql.dialect.mysql;

import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.dialect.typed.PlanChecks;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Enforces {@code ONLY_FULL_GROUP_BY}: outside aggregates, a grouped block reads only columns that
 * its keys determine. The dependencies used here include all that the server detects, so a valid
 * query is never rejected.
 */
final class FullGroupByValidator {
  private final Map<Integer, Source> sources = new HashMap<>();
  private final Set<Expr> determined = new HashSet<>();

  private FullGroupByValidator() {}

  /** The server may drop the outputs of an EXISTS and a nested ORDER BY before it checks them. */
  static void validatePlan(Plan root) {
    Plans.visit(
        root,
        _ -> {},
        expr -> {
          if (expr instanceof Expr.Exists exists) {
            requireValidBlocks(exists.plan());
          }
        });
    PlanChecks.visitBlocks(root, select -> validateBlock(select, select.equals(root)));
    requireValidBlocks(root);
  }

  /** Throws UNSUPPORTED instead of INVALID for a violation in any block of {@code plan}. */
  private static void requireValidBlocks(Plan plan) {
    try {
      PlanChecks.visitBlocks(plan, select -> validateBlock(select, true));
    } catch (PlanningException failure) {
      throw failure.downgradeToUnsupported("in a subquery");
    }
  }

  private static void validateBlock(Select select, boolean validatesOrder) {
    // Each copy of a subquery has its own source ids, so a key that contains one matches no output.
    if (select.grouping() == null
        || select.grouping().keys().stream()
            .anyMatch(key -> Exprs.contains(key, Expr.Subquery.class::isInstance))) {
      return;
    }
    FullGroupByValidator validator = new FullGroupByValidator();
    select.sources().forEach(source -> validator.sources.put(source.id(), source));
    select.grouping().keys().forEach(validator::addDetermined);
    List<Expr> conditions = new ArrayList<>(select.where());
    select.sources().forEach(source -> conditions.addAll(source.on()));
    for (int count = -1; count < validator.determined.size(); ) {
      count = validator.determined.size();
      conditions.forEach(validator::applyEquality);
      select.sources().forEach(validator::applyKeys);
    }
    select.outputs().forEach(validator::validateExpr);
    if (validatesOrder && !select.grouping().keys().isEmpty()) {
      select.order().forEach(key -> validator.validateExpr(key.expr()));
    }
  }

  private void addDetermined(Expr expr) {
    determined.add(expr);
    if (expr instanceof Expr.Call call && call.op() == Op.COLLATE) {
      determined.add(call.getOperand(0));
    }
  }

  /** An equality determines the columns of one side if the other side is determined. */
  private void applyEquality(Expr condition) {
    if (Exprs.isCallOf(condition, Op.AND)) {
      Exprs.getChildren(condition).forEach(this::applyEquality);
    } else if (condition instanceof Expr.Call call && (call.op() == Op.EQ || call.op() == Op.IS)) {
      for (int side = 0; side < 2; side++) {
        List<ColumnRef> columns = findUndetermined(call.getOperand(1 - side));
        if (columns.size() == 1 && findUndetermined(call.getOperand(side)).isEmpty()) {
          determined.addAll(columns);
        }
      }
    }
  }

  /** The dependencies inside a derived table or a generated column are assumed to hold. */
  private void applyKeys(Source source) {
    boolean isDetermined =
        !(source.plan() instanceof Plan.Scan scan)
            || scan.table().keys().stream()
                .anyMatch(key ->
                    key.columns().stream()
                        .map(source::getColumnRef)
                        .allMatch(determined::contains));
    for (int index = 0; index < source.plan().types().size(); index++) {
      if (isDetermined
          || (source.plan() instanceof Plan.Scan scan
              && scan.table().columns().get(index).generated() != null)) {
        determined.add(source.getColumnRef(index));
      }
    }
  }

  private List<ColumnRef> findUndetermined(Expr expr) {
    // An unknown function may be an aggregate, or ANY_VALUE.
    if (determined.contains(expr)
        || expr instanceof Expr.Aggregate
        || Exprs.isCallOf(expr, Op.OPAQUE)
        || (expr instanceof Expr.Call call && call.name().equals("any_value"))) {
      return List.of();
    }
    return expr instanceof ColumnRef ref && sources.containsKey(ref.source())
        ? List.of(ref)
        : Exprs.getChildren(expr).stream()
            .flatMap(child -> findUndetermined(child).stream())
            .distinct()
            .toList();
  }

  private void validateExpr(Expr expr) {
    for (ColumnRef ref : findUndetermined(expr)) {
      Source source = sources.get(ref.source());
      if (source != null && source.plan() instanceof Plan.Scan scan) {
        throw PlanningException.ofInvalid(
            "column %s.%s must be in GROUP BY or inside an aggregate (ONLY_FULL_GROUP_BY)"
                .formatted(scan.table().name(), scan.table().columns().get(ref.index()).name()));
      }
    }
  }
}
