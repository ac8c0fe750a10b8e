package dev.relmatch.sql.canonical;

import dev.relmatch.sql.canonical.metadata.CollationKeys;
import dev.relmatch.sql.canonical.metadata.DependencyClosure;
import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Implication;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.Nullability;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Proves two structurally different blocks equivalent by finding a source mapping under which the
 * filters imply each other, the keys form the same groups, and the outputs are equal in a permitted
 * order.
 */
final class BlockMatcher {
  private static final int MAX_SOURCE_MAPPINGS = 24;

  private final NormalizationContext session;
  private final StructuralOrder order;

  /** Null for a nested block, whose outputs must be identical and in the same order. */
  private final @Nullable ColumnMapping columnMapping;

  /** The result for each pair of shared CTEs so far; null if sources must be structurally equal. */
  private final @Nullable Map<List<Plan.Shared>, Boolean> cteMatches;

  private int mappingCount;

  BlockMatcher(
      NormalizationContext session,
      @Nullable ColumnMapping columnMapping,
      @Nullable Map<List<Plan.Shared>, Boolean> cteMatches) {
    this.cteMatches = cteMatches;
    this.session = session;
    this.order = session.getOrder();
    this.columnMapping = columnMapping;
  }

  boolean matchBlocks(Select gold, Select pred) {
    return gold.sources().size() == pred.sources().size()
        && gold.distinct() == pred.distinct()
        && (gold.grouping() == null) == (pred.grouping() == null)
        && QueryBlocks.isScalarAggregate(gold) == QueryBlocks.isScalarAggregate(pred)
        && StructuralOrder.encodeDirections(gold.order())
            .equals(StructuralOrder.encodeDirections(pred.order()))
        && order.areEqual(extractLimitOffset(gold), extractLimitOffset(pred))
        && matchSources(gold, PlanTrees.copyWithFreshIds(pred, session), new ArrayList<>());
  }

  private static Select extractLimitOffset(Select select) {
    return Select.of(List.of(), List.of(), List.of())
        .withLimitOffset(select.limit(), select.offset());
  }

  /**
   * Extends {@code matchedSources}, the sources of {@code pred} mapped to a prefix of those of
   * {@code gold}, by backtracking.
   */
  private boolean matchSources(Select gold, Select pred, List<Source> matchedSources) {
    if (matchedSources.size() == gold.sources().size()) {
      mappingCount++;
      return matchClauses(gold, Joins.alignSourceIds(pred.withSources(matchedSources), gold));
    }
    Source goldSource = gold.sources().get(matchedSources.size());
    boolean fixedOrder = QueryBlocks.hasJoin(gold, Join.FULL);
    session.consumeSteps(gold.sources().size() + gold.where().size());
    Select aligned = Joins.alignSourceIds(pred, gold);
    for (int index = 0;
        index < pred.sources().size() && mappingCount < MAX_SOURCE_MAPPINGS;
        index++) {
      Source candidate = pred.sources().get(index);
      boolean lateral =
          PlanTrees.referencesAnySource(
              PlanTrees.findFreeColumns(candidate.plan()), pred.sources());
      if (candidate.join() == goldSource.join()
          && (!fixedOrder || index == matchedSources.size())
          && !matchedSources.contains(candidate)
          && matchPlans(
              goldSource.plan(), lateral ? aligned.sources().get(index).plan() : candidate.plan())
          && matchSources(gold, pred, PlanTrees.concat(matchedSources, List.of(candidate)))) {
        return true;
      }
    }
    mappingCount += matchedSources.isEmpty() ? 0 : 1;
    return false;
  }

  private boolean matchPlans(Plan gold, Plan pred) {
    if (order.areEqual(gold, pred)) {
      return true;
    }
    if (cteMatches == null || isCorrelated(gold) || isCorrelated(pred)) {
      return false;
    }
    if (gold instanceof Plan.Shared goldCte && pred instanceof Plan.Shared predCte) {
      List<Plan.Shared> pair = List.of(goldCte, predCte);
      Boolean matches = cteMatches.get(pair);
      if (matches == null) {
        matches = matchPlans(goldCte.definition(), predCte.definition());
        cteMatches.put(pair, matches);
      }
      return matches;
    }
    if (gold instanceof SetOperation goldSet && pred instanceof SetOperation predSet) {
      boolean matches =
          StructuralOrder.encodeAttributes(gold).equals(StructuralOrder.encodeAttributes(pred));
      for (int index = 0; matches && index < goldSet.inputs().size(); index++) {
        matches = matchPlans(goldSet.inputs().get(index), predSet.inputs().get(index));
      }
      return matches;
    }
    return gold instanceof Select goldBlock
        && pred instanceof Select predBlock
        && goldBlock.outputs().size() == predBlock.outputs().size()
        && new BlockMatcher(session, null, cteMatches).matchBlocks(goldBlock, predBlock);
  }

  private static boolean isCorrelated(Plan plan) {
    return !PlanTrees.findFreeColumns(plan).isEmpty();
  }

  private boolean matchClauses(Select gold, Select pred) {
    PredicateContext emptyFacts = PredicateContext.createEmpty(session);
    for (int index = 0; index < gold.sources().size(); index++) {
      Source goldSource = gold.sources().get(index);
      Source predSource = pred.sources().get(index);
      // A correlated source can be compared only now that all sources are aligned.
      if (((isCorrelated(goldSource.plan()) || isCorrelated(predSource.plan()))
              && !order.areEqual(goldSource.plan(), predSource.plan()))
          || !areEquivalent(
              goldSource.on(),
              predSource.on(),
              emptyFacts.enterScope(gold.sources()).withMatchedSource(goldSource))) {
        return false;
      }
    }
    PredicateContext rowFacts = emptyFacts.deriveRowFacts(gold);
    PredicateContext resultFacts = emptyFacts.deriveResultFacts(gold, rowFacts);
    for (int index = 0; index < gold.order().size(); index++) {
      if (!areEqual(
          gold.order().get(index).expr(), pred.order().get(index).expr(), gold, rowFacts)) {
        return false;
      }
    }
    return matchOutputs(gold, pred, rowFacts)
        && areEquivalent(gold.where(), pred.where(), emptyFacts.enterScope(gold.sources()))
        && matchGrouping(gold, pred, rowFacts, resultFacts);
  }

  private boolean matchGrouping(
      Select gold, Select pred, PredicateContext rowFacts, PredicateContext resultFacts) {
    if (QueryBlocks.hasGroupingSets(gold) || QueryBlocks.hasGroupingSets(pred)) {
      return order.areEqual(gold.withOutputs(List.of()), pred.withOutputs(List.of()));
    }
    if (DeterminismEvaluator.hasMinMaxBareColumn(gold, rowFacts)
        || DeterminismEvaluator.hasMinMaxBareColumn(pred, rowFacts)) {
      if (!order.areEqual(gold.having(), pred.having())) {
        return false;
      }
    }
    return gold.grouping() == null
        || (DependencyClosure.of(QueryBlocks.getGroupKeys(gold), gold.sources(), rowFacts)
                .determinesAll(QueryBlocks.getGroupKeys(pred))
            && DependencyClosure.of(QueryBlocks.getGroupKeys(pred), gold.sources(), rowFacts)
                .determinesAll(QueryBlocks.getGroupKeys(gold))
            && areEquivalent(gold.having(), pred.having(), resultFacts));
  }

  /**
   * Conjuncts in both {@code left} and {@code right} cancel pairwise, even nondeterministic ones.
   */
  private boolean areEquivalent(List<Expr> left, List<Expr> right, PredicateContext facts) {
    List<Expr> leftOnly = new ArrayList<>();
    List<Expr> rightOnly =
        new ArrayList<>(Exprs.map(right, conjunct -> Exprs.rewrite(conjunct, order::sortOperands)));
    for (Expr conjunct : left) {
      int matchIndex = order.indexOf(rightOnly, conjunct);
      if (matchIndex < 0) {
        leftOnly.add(conjunct);
      } else {
        rightOnly.remove(matchIndex);
      }
    }
    PredicateContext leftFacts = facts.withAssumptions(left);
    PredicateContext rightFacts = facts.withAssumptions(right);
    return leftOnly.stream()
            .allMatch(conjunct -> Implication.isImpliedByCases(conjunct, rightFacts))
        && rightOnly.stream()
            .allMatch(conjunct -> Implication.isImpliedByCases(conjunct, leftFacts));
  }

  private boolean matchOutputs(Select gold, Select pred, PredicateContext rowFacts) {
    if (columnMapping == null) {
      return order.areEqual(gold.outputs(), pred.outputs());
    }
    // A rounding difference can change the result of DISTINCT.
    boolean toleratesRounding = !gold.distinct() && session.getSemantics().isDynamicallyTyped();
    BitSet matchedColumns = new BitSet();
    for (int goldIndex = 0; goldIndex < gold.outputs().size(); goldIndex++) {
      Expr goldOutput = gold.outputs().get(goldIndex);
      int predIndex = 0;
      while (predIndex < pred.outputs().size()) {
        Expr predOutput = pred.outputs().get(predIndex);
        if (!matchedColumns.get(predIndex)
            && columnMapping.allowsPair(goldIndex, predIndex)
            && (areEqual(goldOutput, predOutput, gold, rowFacts)
                || (toleratesRounding
                    && areEqual(
                        toCondition(goldOutput, gold, rowFacts),
                        toCondition(predOutput, gold, rowFacts),
                        gold,
                        rowFacts))
                || (toleratesRounding
                    && Product.areAlmostEqual(goldOutput, predOutput, rowFacts)))) {
          break;
        }
        predIndex++;
      }
      if (predIndex == pred.outputs().size()) {
        return false;
      }
      matchedColumns.set(predIndex);
    }
    return true;
  }

  /** Where truth values are numbers, {@code CASE WHEN c THEN 1 ELSE 0 END} is {@code c}. */
  private Expr toCondition(Expr output, Select block, PredicateContext rowFacts) {
    return output instanceof Call call
            && call.op() == Op.CASE
            && call.operands().size() == 3
            && PlanTrees.isInteger(call.getOperand(1), 1)
            && PlanTrees.isInteger(call.getOperand(2), 0)
            && PredicateContext.createEmpty(session)
                .deriveResultFacts(block, rowFacts)
                .isNonNull(call.getOperand(0))
        ? call.getOperand(0)
        : output;
  }

  /** On empty input, a scalar aggregate returns NULL for a column that WHERE makes constant. */
  private static boolean areEqual(Expr left, Expr right, Select block, PredicateContext rowFacts) {
    if (QueryBlocks.hasGroupingSets(block)) {
      return rowFacts.getSession().getOrder().areEqual(left, right);
    }
    return Implication.areCongruent(left, right, rowFacts)
        || (!QueryBlocks.isScalarAggregate(block)
            && ((rowFacts.areEqual(left, right)
                    && !CollationKeys.isCollationKey(left, rowFacts)
                    && !CollationKeys.isCollationKey(right, rowFacts))
                || (Nullability.isNull(left, rowFacts) && Nullability.isNull(right, rowFacts))));
  }
}
