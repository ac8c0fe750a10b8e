package dev.relmatch.sql.canonical.rule.join;

import com.google.common.collect.Lists;
import dev.relmatch.sql.canonical.metadata.Homomorphism;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where duplicates do not matter, removes sources that a homomorphism maps to other sources.
 *
 * <pre>
 * SELECT DISTINCT a.colour FROM plant a JOIN plant b ON a.height = b.height
 * SELECT DISTINCT colour FROM plant WHERE height IS NOT NULL
 * </pre>
 *
 * <p>The conditions must imply their images under the mapping, and the results must stay the same,
 * so each result still arises. Only its multiplicity changes.
 */
public final class RemoveRedundantJoin implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    PredicateContext rowFacts = context.deriveRowFacts(select);
    List<Source> targets = rowFacts.getMatchedSources();
    if (targets.size() < 2 || QueryBlocks.hasGroupingSets(select)) {
      return null;
    }
    if (!context.mayUseOuterRow(select)) {
      targets.removeIf(target -> QueryBlocks.findSource(select, target.id()) == null);
    }
    List<Source> duplicates = new ArrayList<>();
    for (Source source : select.sources()) {
      if (Joins.isCrossJoined(source, select)
          && targets.stream()
              .anyMatch(other ->
                  other.id() != source.id()
                      && context.getOrder().areEqual(other.plan(), source.plan()))) {
        duplicates.add(source);
      }
    }
    if (duplicates.isEmpty() || context.observesDuplicateRows(select)) {
      return null;
    }
    for (Source source : Lists.reverse(duplicates)) {
      Select reduced = eliminateSource(select, source, duplicates, targets, rowFacts);
      if (reduced != null) {
        return reduced;
      }
    }
    return null;
  }

  /** Maps {@code duplicates} into {@code targets} without using {@code eliminated}. */
  private static @Nullable Select eliminateSource(
      Select select,
      Source eliminated,
      List<Source> duplicates,
      List<Source> targets,
      PredicateContext rowFacts) {
    List<Source> otherTargets = new ArrayList<>(targets);
    otherTargets.removeIf(target -> target.id() == eliminated.id());
    List<Expr> conditions = new ArrayList<>(select.where());
    conditions.removeIf(condition ->
        !PlanTrees.referencesAnySource(PlanTrees.findFreeColumns(condition), duplicates));
    List<ColumnRef> usedColumns = PlanTrees.findColumnRefs(select.withWhere(List.of()));
    Function<ColumnRef, Expr> mapping =
        Homomorphism.findMapping(duplicates, conditions, usedColumns, otherTargets, rowFacts);
    if (mapping == null) {
      return null;
    }
    List<ColumnRef> mappedColumns = new ArrayList<>();
    duplicates.forEach(
        duplicate -> mappedColumns.add((ColumnRef) mapping.apply(duplicate.getColumnRef(0))));
    List<Source> retainedSources = new ArrayList<>(select.sources());
    retainedSources.removeIf(source ->
        duplicates.contains(source)
            && !PlanTrees.referencesAnySource(mappedColumns, List.of(source)));
    Select reduced = PlanTrees.replaceColumns(select.withSources(retainedSources), mapping);
    return Joins.isWellFormed(reduced) ? reduced : null;
  }
}
