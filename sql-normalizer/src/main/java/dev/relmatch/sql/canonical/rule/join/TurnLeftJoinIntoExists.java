package dev.relmatch.sql.canonical.rule.join;

import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a left join that only tests for a match into EXISTS or NOT EXISTS.
 *
 * <pre>
 * FROM bed LEFT JOIN plant USING (bed_id) WHERE plant.plant_id IS NULL
 * FROM bed WHERE NOT EXISTS (SELECT 1 FROM plant WHERE plant.bed_id = bed.bed_id)
 * </pre>
 *
 * <p>The tested column must never be NULL in a match. A row without a match appears once; if rows
 * with one are retained too, they must have at most one.
 */
public final class TurnLeftJoinIntoExists implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (!QueryBlocks.hasJoin(select, Join.LEFT)
        || QueryBlocks.hasJoin(select, Join.FULL)
        || QueryBlocks.hasGroupingSets(select)) {
      return null;
    }
    for (Source source : select.sources()) {
      Select rewritten =
          source.join() == Join.LEFT ? rewriteLeftJoin(select, source, context) : null;
      if (rewritten != null) {
        return rewritten;
      }
    }
    return null;
  }

  private static @Nullable Select rewriteLeftJoin(
      Select select, Source source, PlanRuleContext context) {
    PredicateContext joinedFacts = context.outer().enterScope(select.sources());
    PredicateContext matchedFacts =
        joinedFacts.withMatchedSource(source).withAssumptions(source.on());
    Predicate<Expr> isNullExtensionTest =
        node ->
            Logic.getIsNullOperand(node) instanceof ColumnRef column
                && column.source() == source.id()
                && matchedFacts.isNonNull(column);
    Select matchQuery =
        Select.of(
            List.of(Source.ofInner(source.id(), source.plan())),
            source.on(),
            QueryBlocks.NO_OUTPUTS);
    Supplier<Expr> noMatch =
        () ->
            Exprs.createNot(
                new Exists(PlanTrees.copyWithFreshIds(matchQuery, context.getSession())));
    if (select.where().stream().anyMatch(isNullExtensionTest)) {
      Select withoutSource =
          Joins.removeSource(select, source, PlanTrees.createNullSubstitution(source));
      return withoutSource == null
          ? null
          : QueryBlocks.addFilter(withoutSource, List.of(noMatch.get()));
    }
    if (!context.getSession().isForProof()
        || DeterminismEvaluator.hasBareColumnOnEmptyInput(select, joinedFacts)
        || !DeterminismEvaluator.isDeterministic(matchQuery, context.getSession())) {
      return null;
    }
    List<Source> otherSources = new ArrayList<>(select.sources());
    otherSources.removeIf(other -> other.id() == source.id());
    Select withoutSource =
        (Select)
            Plans.rewrite(
                select.withSources(otherSources),
                plan -> plan,
                node -> isNullExtensionTest.test(node) ? noMatch.get() : node);
    return !PlanTrees.referencesAnySource(PlanTrees.findColumnRefs(withoutSource), List.of(source))
            && (!context.observesDuplicateRows(select)
                || UniqueKeys.matchesAtMostOnce(source, joinedFacts))
        ? withoutSource
        : null;
  }
}
