package dev.relmatch.sql.canonical.rule.join;

import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.canonical.metadata.UniqueKeys;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Removes the join to a parent table of which only the referenced key is used.
 *
 * <pre>
 * SELECT grams FROM harvest JOIN plant USING (plant_id)
 * SELECT grams FROM harvest
 * </pre>
 *
 * <p>A foreign key without NULLs has a parent, so the join only filters out the NULLs. The
 * referenced columns must be unique, or duplicates must not matter.
 */
public final class RemoveForeignKeyJoin implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    PredicateContext rowFacts = context.deriveRowFacts(select);
    List<Source> children =
        context.mayUseOuterRow(select) ? rowFacts.getMatchedSources() : select.sources();
    for (Source parent : children.size() < 2 ? List.<Source>of() : select.sources()) {
      for (Joins.ForeignKeyReference reference : Joins.findReferences(children, parent, rowFacts)) {
        int mark = context.getSession().markConstraints();
        Select removed = removeParent(select, parent, reference, rowFacts, context);
        if (removed != null) {
          context.getSession().recordConstraint(reference.constraint());
          return removed;
        }
        context.getSession().resetConstraints(mark);
      }
    }
    return null;
  }

  private static @Nullable Select removeParent(
      Select select,
      Source parent,
      Joins.ForeignKeyReference reference,
      PredicateContext rowFacts,
      PlanRuleContext context) {
    StructuralOrder order = context.getOrder();
    List<Expr> terms = reference.parentTerms();
    if (!Joins.isCrossJoined(parent, select)
        || QueryBlocks.hasGroupingSets(select)
        || !reference.buildEqualities().stream().allMatch(rowFacts::impliesCondition)
        || (context.observesDuplicateRows(select)
            && !UniqueKeys.isUniqueOn(parent, term -> order.indexOf(terms, term) >= 0, rowFacts))) {
      return null;
    }
    UnaryOperator<Expr> toChildTerm =
        term -> {
          int index = order.indexOf(terms, term);
          return index < 0 ? term : reference.childTerms().get(index);
        };
    Select substituted =
        (Select)
            Plans.rewrite(
                select,
                plan -> plan,
                node ->
                    node instanceof Call call && call.op().isComparison()
                        ? Exprs.mapChildren(call, toChildTerm)
                        : node);
    Map<Integer, Expr> values = reference.values();
    for (ColumnRef column : PlanTrees.findColumnRefs(substituted)) {
      if (column.source() == parent.id() && !values.containsKey(column.index())) {
        return null;
      }
    }
    return Joins.removeSource(
        QueryBlocks.addFilter(
            substituted, Exprs.map(reference.childTerms(), Logic::createIsNotNull)),
        parent,
        column ->
            column.source() == parent.id() ? values.getOrDefault(column.index(), column) : column);
  }
}
