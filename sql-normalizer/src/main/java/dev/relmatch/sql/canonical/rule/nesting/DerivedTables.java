package dev.relmatch.sql.canonical.rule.nesting;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Preconditions and helpers shared by the derived table rules. */
final class DerivedTables {
  private DerivedTables() {}

  /**
   * Whether the outputs of {@code inner} can replace every reference to {@code source} in {@code
   * select}.
   */
  static boolean canInline(
      Select select, Source source, Select inner, NormalizationContext session) {
    List<ColumnRef> uses = PlanTrees.findColumnRefs(select);
    List<ColumnRef> nestedUses = new ArrayList<>();
    select.sources().forEach(fromItem -> nestedUses.addAll(Joins.getReferencedColumns(fromItem)));
    for (Expr expr : Plans.getExprs(select)) {
      Plans.visit(expr, plan -> nestedUses.addAll(PlanTrees.findFreeColumns(plan)), _ -> {});
    }
    BitSet seen = new BitSet();
    for (ColumnRef use : uses) {
      if (use.source() == source.id()) {
        Expr output = inner.outputs().get(use.index());
        boolean repeated = seen.get(use.index());
        seen.set(use.index());
        if ((PlanTrees.hasAggregateOrWindow(output) && nestedUses.contains(use))
            || (repeated
                && PlanTrees.hasSubquery(output)
                && !DeterminismEvaluator.isDeterministic(output, session))
            || (QueryBlocks.hasGroupingSets(select) && !(output instanceof ColumnRef))) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Whether {@code select} reads each MIN and MAX that selects the row of a bare column of {@code
   * inner}.
   */
  static boolean preservesExtremes(
      Select select, Source source, Select inner, PlanRuleContext context) {
    if (!DeterminismEvaluator.hasMinMaxBareColumn(inner, context.deriveRowFacts(inner))) {
      return true;
    }
    BitSet usedColumns = PlanTrees.getColumnIndexes(PlanTrees.findColumnRefs(select), source.id());
    for (int column = 0; column < inner.outputs().size(); column++) {
      if (!usedColumns.get(column) && PlanTrees.hasAggregate(inner.outputs().get(column))) {
        return false;
      }
    }
    return true;
  }

  /** Adds {@code conjuncts} to HAVING if {@code select} is grouped, else to WHERE. */
  static Select filterResults(Select select, List<Expr> conjuncts) {
    return select.grouping() == null
        ? QueryBlocks.addFilter(select, conjuncts)
        : select.withHaving(PlanTrees.concat(select.having(), conjuncts));
  }
}
