package dev.relmatch.sql.canonical.rule;

import dev.relmatch.sql.canonical.metadata.DependencyClosure;
import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Select;
import java.util.List;

/**
 * The context in which a plan is rewritten.
 *
 * @param outer the sources and predicates of the enclosing blocks
 * @param comparedOnly whether the consumer only compares or returns the values, so that 1 and 1.0
 *     are equivalent
 */
public record PlanRuleContext(
    PredicateContext outer, RequiredSemantics requiredSemantics, boolean comparedOnly) {
  public NormalizationContext getSession() {
    return outer.getSession();
  }

  public StructuralOrder getOrder() {
    return outer.getSession().getOrder();
  }

  /** Returns the predicates that hold on the rows that pass the WHERE of {@code select}. */
  public PredicateContext deriveRowFacts(Select select) {
    return outer.deriveRowFacts(select);
  }

  /** Returns the predicates that hold in the outputs, HAVING and ORDER BY of {@code select}. */
  public PredicateContext deriveResultFacts(Select select) {
    return outer.deriveResultFacts(select, deriveRowFacts(select));
  }

  /** Computes the closure of {@code determinants} over the filtered rows of {@code select}. */
  public DependencyClosure computeClosure(Select select, List<Expr> determinants) {
    return DependencyClosure.of(determinants, select.sources(), deriveRowFacts(select));
  }

  /** Whether duplicating a result row of {@code select}, before any LIMIT, is observable. */
  public boolean observesDuplicateResults(Select select) {
    if (select.hasLimitOrOffset()) {
      return select.offset() != null || !PlanTrees.isInteger(select.limit(), 1);
    }
    return requiredSemantics.observesDuplicates();
  }

  /** Whether duplicating a joined row of {@code select} is observable. */
  public boolean observesDuplicateRows(Select select) {
    if (select.grouping() != null) {
      return !QueryBlocks.getAggregates(select).stream()
          .allMatch(FunctionProperties::ignoresDuplicates);
    }
    return (!select.distinct() && observesDuplicateResults(select))
        || QueryBlocks.hasWindow(select);
  }

  /** Returns the semantics that {@code select} requires of its sources. */
  public RequiredSemantics deriveSourceSemantics(Select select) {
    if (observesInputOrder(select)) {
      return RequiredSemantics.SEQUENCE;
    }
    return observesDuplicateRows(select) ? RequiredSemantics.BAG : RequiredSemantics.SET;
  }

  // SQL guarantees no order here, but engines preserve it and queries rely on that.
  private boolean observesInputOrder(Select select) {
    if (select.order().isEmpty()
        && (requiredSemantics == RequiredSemantics.SEQUENCE || select.hasLimitOrOffset())) {
      return true;
    }
    for (Expr result : QueryBlocks.getResultExprs(select)) {
      if (Exprs.contains(result, FunctionProperties::isOrderSensitive)) {
        return true;
      }
    }
    int mark = getSession().markConstraints();
    boolean hasBareColumn = DeterminismEvaluator.hasBareColumn(select, deriveRowFacts(select));
    getSession().resetConstraints(mark);
    return hasBareColumn;
  }

  /** Whether a row of an enclosing block may replace a source: never under an aggregate. */
  public boolean mayUseOuterRow(Select select) {
    return requiredSemantics == RequiredSemantics.EXISTENCE && select.grouping() == null;
  }
}
