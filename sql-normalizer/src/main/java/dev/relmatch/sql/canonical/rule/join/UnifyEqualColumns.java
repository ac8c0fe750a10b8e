package dev.relmatch.sql.canonical.rule.join;

import dev.relmatch.sql.canonical.metadata.CollationKeys;
import dev.relmatch.sql.canonical.metadata.DependencyClosure;
import dev.relmatch.sql.canonical.metadata.EquivalenceClasses;
import dev.relmatch.sql.canonical.metadata.Joins;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source.Join;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Selects a representative of each class of columns that WHERE makes equal, joins the others to it,
 * and substitutes it for them.
 *
 * <pre>
 * SELECT plant.bed_id FROM bed, plant WHERE plant.bed_id = bed.bed_id AND plant.bed_id > 3
 * SELECT bed.bed_id FROM bed, plant WHERE bed.bed_id = plant.bed_id AND bed.bed_id > 3
 * </pre>
 *
 * <p>Equality is transitive and true of no NULL. As 1 equals 1.0, a column replaces one of another
 * type only where it is compared or returned. Null-extended columns are unchanged.
 */
public final class UnifyEqualColumns implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    if (select.where().isEmpty() || QueryBlocks.hasJoin(select, Join.FULL)) {
      return null;
    }
    PredicateContext facts = context.outer().enterScope(select.sources());
    List<Expr> columnEqualities = new ArrayList<>();
    List<Expr> otherConjuncts = new ArrayList<>();
    for (Expr conjunct : select.where()) {
      (isColumnEquality(conjunct, select, facts) ? columnEqualities : otherConjuncts).add(conjunct);
    }
    if (columnEqualities.isEmpty()) {
      return null;
    }
    Representatives representatives =
        new Representatives(
            select, new EquivalenceClasses(columnEqualities, context.getSession()), facts);
    Select withoutEqualities = select.withWhere(otherConjuncts);
    Select unified =
        QueryBlocks.hasGroupingSets(select)
            ? withoutEqualities
            : representatives.substituteColumns(withoutEqualities, context);
    List<Expr> starEqualities = representatives.buildStarEqualities(columnEqualities);
    StructuralOrder order = context.getOrder();
    starEqualities.sort(order);
    columnEqualities.sort(order);
    return order.areEqual(starEqualities, columnEqualities)
            && order.areEqual(unified, withoutEqualities)
        ? null
        : QueryBlocks.addFilter(unified, starEqualities);
  }

  private static boolean isColumnEquality(Expr conjunct, Select select, PredicateContext facts) {
    return conjunct instanceof Call call
        && (call.op() == Op.EQ || call.op() == Op.IS)
        && call.getOperand(0) instanceof ColumnRef left
        && call.getOperand(1) instanceof ColumnRef right
        && (left.source() != right.source() || left.index() != right.index())
        && PlanTrees.referencesAnySource(List.of(left, right), select.sources())
        && !isNullExtended(left, select, facts)
        && !isNullExtended(right, select, facts);
  }

  private static boolean isNullExtended(ColumnRef column, Select select, PredicateContext facts) {
    return QueryBlocks.findSource(select, column.source()) != null
        && facts.isNullExtended(column.source());
  }

  /** The representative of each class: its first column that belongs to {@code select}. */
  private record Representatives(
      Select select, EquivalenceClasses equalities, PredicateContext facts) {
    private Expr findRepresentative(Expr expr, boolean comparedOnly) {
      if (expr instanceof ColumnRef column && (comparedOnly || isLocalColumn(column))) {
        for (Expr member : equalities.getMembers(column)) {
          if (isLocalColumn(member) && (comparedOnly || facts.areInterchangeable(member, column))) {
            return member;
          }
        }
      }
      return expr;
    }

    private boolean isLocalColumn(Expr expr) {
      return expr instanceof ColumnRef column
          && QueryBlocks.findSource(select, column.source()) != null;
    }

    private Expr replaceLocalColumn(Expr expr) {
      return isLocalColumn(expr) ? findRepresentative(expr, true) : expr;
    }

    private Expr replaceOutput(Expr output) {
      Expr representative = replaceLocalColumn(output);
      return representative.equals(output)
              || CollationKeys.isCollationKey(output, facts)
              || CollationKeys.isCollationKey(representative, facts)
          ? output
          : representative;
    }

    List<Expr> buildStarEqualities(List<Expr> columnEqualities) {
      List<Expr> starEqualities = new ArrayList<>();
      for (List<Expr> members : equalities.getClasses()) {
        Expr representative = findRepresentative(members.getFirst(), true);
        boolean nonNull =
            columnEqualities.stream()
                .anyMatch(equality ->
                    Exprs.isCallOf(equality, Op.EQ)
                        && findRepresentative(Exprs.getChildren(equality).getFirst(), true)
                            .equals(representative));
        for (Expr member : members) {
          if (!member.equals(representative)) {
            starEqualities.add(
                facts
                    .getSession()
                    .getOrder()
                    .sortOperands(
                        Exprs.createPredicate(nonNull ? Op.EQ : Op.IS, representative, member)));
          }
        }
      }
      return starEqualities;
    }

    Select substituteColumns(Select block, PlanRuleContext context) {
      Select unified =
          (Select)
              Plans.rewrite(
                  block,
                  plan -> plan,
                  node ->
                      node instanceof Call call && DependencyClosure.comparesOperands(call)
                          ? Exprs.mapChildren(call, this::replaceLocalColumn)
                          : findRepresentative(node, false));
      if (!Joins.isWellFormed(unified)) {
        unified = unified.withSources(block.sources());
      }
      if (unified.grouping() != null) {
        unified =
            unified.withGrouping(
                Grouping.of(
                    Exprs.map(QueryBlocks.getGroupKeys(unified), this::replaceLocalColumn)));
      }
      return unified
          .withOutputs(
              context.comparedOnly()
                  ? Exprs.map(unified.outputs(), this::replaceOutput)
                  : unified.outputs())
          .withOrder(
              Exprs.map(unified.order(), key -> key.withExpr(replaceLocalColumn(key.expr()))));
    }
  }
}
