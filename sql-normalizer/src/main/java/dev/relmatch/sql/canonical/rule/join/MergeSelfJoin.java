package dev.relmatch.sql.canonical.rule.join;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Merges two scans of one table that are joined on a key.
 *
 * <pre>
 * SELECT a.label FROM bed a JOIN bed b ON a.bed_id = b.bed_id WHERE b.area > 5
 * SELECT label FROM bed WHERE area > 5
 * </pre>
 *
 * <p>Equal keys that are not NULL mean the same row, which matches itself exactly once. The other
 * scan may belong to an enclosing block.
 */
public final class MergeSelfJoin implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    PredicateContext rowFacts = context.deriveRowFacts(select);
    List<Source> matchedSources = rowFacts.getMatchedSources();
    for (int index = 0; index < matchedSources.size(); index++) {
      Source duplicate = matchedSources.get(index);
      if (QueryBlocks.findSource(select, duplicate.id()) == null) {
        break;
      }
      for (Source retained : matchedSources.subList(index + 1, matchedSources.size())) {
        if (context.getOrder().areEqual(duplicate.plan(), retained.plan())
            && Joins.isCrossJoined(duplicate, select)
            && (QueryBlocks.findSource(select, retained.id()) != null
                || context.mayUseOuterRow(select))
            && isSameRow(duplicate, retained, rowFacts)) {
          Select merged =
              Joins.removeSource(
                  select,
                  duplicate,
                  PlanTrees.createSourceSubstitution(duplicate.id(), retained.id()));
          if (merged != null) {
            return merged;
          }
        }
      }
    }
    return null;
  }

  private static boolean isSameRow(Source duplicate, Source retained, PredicateContext rowFacts) {
    Function<ColumnRef, Expr> substitution =
        PlanTrees.createSourceSubstitution(duplicate.id(), retained.id());
    return UniqueKeys.isUniqueOn(
            duplicate,
            term -> rowFacts.areEqual(term, PlanTrees.replaceColumns(term, substitution)),
            rowFacts)
        && DeterminismEvaluator.isDeterministic(duplicate.plan(), rowFacts.getSession());
  }
}
