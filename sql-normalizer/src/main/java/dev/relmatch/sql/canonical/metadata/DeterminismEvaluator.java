package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Scalar;
import dev.relmatch.sql.plan.Expr.Subquery;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Detects nondeterministic results: ties at a LIMIT, bare columns, the first of several rows, the
 * input order of an aggregate. Two copies of such a subtree may evaluate differently, so no rule
 * substitutes one for the other.
 */
public final class DeterminismEvaluator {
  private DeterminismEvaluator() {}

  /** Whether two evaluations of the expression on the same row must agree. */
  public static boolean isDeterministic(Expr expr, NormalizationContext session) {
    return switch (expr) {
      case ColumnRef _, Literal _, Expr.LambdaParameter _ -> true;
      case Expr.Call _, Aggregate _, Expr.Window _, Expr.Lambda _ ->
          !FunctionProperties.isOrderSensitive(expr) && hasDeterministicChildren(expr, session);
      case Scalar(Plan plan) ->
          (!session.getSemantics().takesFirstRowOfScalarSubquery()
                  || UniqueKeys.isUnique(plan, new BitSet(), session))
              && isDeterministic(plan, session);
      case Subquery subquery ->
          hasDeterministicChildren(expr, session) && isDeterministic(subquery.plan(), session);
    };
  }

  private static boolean hasDeterministicChildren(Expr expr, NormalizationContext session) {
    for (Expr child : Exprs.getChildren(expr)) {
      if (!isDeterministic(child, session)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the plan allows only one bag of rows on each database. */
  public static boolean isDeterministic(Plan plan, NormalizationContext session) {
    return plan instanceof Scan
        || session.memoizeDeterminism(plan, () -> computeDeterminism(plan, session));
  }

  private static boolean computeDeterminism(Plan plan, NormalizationContext session) {
    if (plan instanceof Plan.Shared shared) {
      return isDeterministic(shared.definition(), session);
    }
    if (plan instanceof Select select
        && (hasBareColumn(select, session.getRowFacts(select))
            || mayHaveTiesAtLimit(select, session))) {
      return false;
    }
    return Plans.getInputs(plan).stream().allMatch(input -> isDeterministic(input, session))
        && Plans.getExprs(plan).stream().allMatch(expr -> isDeterministic(expr, session));
  }

  private static boolean mayHaveTiesAtLimit(Select select, NormalizationContext session) {
    if (!select.hasLimitOrOffset()) {
      return false;
    }
    PredicateContext rowFacts = session.getRowFacts(select);
    List<Expr> sortKeys = QueryBlocks.getSortExprs(select);
    if (select.distinct()
        && !DependencyClosure.of(select.outputs(), select.sources(), rowFacts)
            .determinesAll(sortKeys)) {
      return true;
    }
    return QueryBlocks.hasGroupingSets(select)
        || !DependencyClosure.of(sortKeys, select.sources(), rowFacts)
            .determinesAll(select.outputs());
  }

  /** Whether a grouped block reads a column that its keys do not determine. */
  public static boolean hasBareColumn(Select select, PredicateContext rowFacts) {
    Grouping grouping = select.grouping();
    if (grouping == null) {
      return false;
    }
    if (QueryBlocks.getGroupKeys(select).isEmpty()) {
      // Without rows even a column that WHERE fixes is NULL.
      return readsRowOutsideAggregates(select, grouping, rowFacts.getSession());
    }
    DependencyClosure closure = DependencyClosure.of(grouping.keys(), select.sources(), rowFacts);
    return !QueryBlocks.getResultExprs(select).stream().allMatch(closure::isGroupInvariant);
  }

  private static boolean readsRowOutsideAggregates(
      Select select, Grouping grouping, NormalizationContext session) {
    for (Expr result : QueryBlocks.getResultExprs(select)) {
      Expr nonAggregated =
          PlanTrees.replaceOutermost(
              result,
              node ->
                  node instanceof Aggregate
                          || session.getOrder().indexOf(grouping.keys(), node) >= 0
                      ? Literal.NULL
                      : null);
      if (PlanTrees.referencesAnySource(
          PlanTrees.findFreeColumns(nonAggregated), select.sources())) {
        return true;
      }
    }
    return false;
  }

  /** Whether adding or dropping a MIN or MAX could change which row a bare column comes from. */
  public static boolean hasMinMaxBareColumn(Select select, PredicateContext rowFacts) {
    return select.grouping() != null
        && rowFacts.getSession().getSemantics().readsBareColumnsFromMinMaxRow()
        && QueryBlocks.getAggregates(select).stream().anyMatch(FunctionProperties::isMinMax)
        && hasBareColumn(select, rowFacts);
  }

  /** Whether a scalar aggregate would return NULL for a bare column on empty input. */
  public static boolean hasBareColumnOnEmptyInput(Select select, PredicateContext facts) {
    return QueryBlocks.isScalarAggregate(select) && hasBareColumn(select, facts);
  }

  /**
   * Whether a rewrite added or dropped a MIN or MAX that decides where a bare column comes from.
   */
  public static boolean changesBareColumnRow(Select before, Select after, PredicateContext outer) {
    return before.grouping() != null
        && outer.getSession().getSemantics().readsBareColumnsFromMinMaxRow()
        && countMinMaxCalls(before, outer.getSession())
            != countMinMaxCalls(after, outer.getSession())
        && hasBareColumn(before, outer.deriveRowFacts(before))
        && hasBareColumn(after, outer.deriveRowFacts(after));
  }

  private static int countMinMaxCalls(Select select, NormalizationContext session) {
    Set<Expr> distinct = new TreeSet<>(session.getOrder());
    for (Aggregate call : QueryBlocks.getAggregates(select)) {
      if (FunctionProperties.isMinMax(call)) {
        distinct.add(call);
      }
    }
    return distinct.size();
  }
}
