package dev.relmatch.sql.canonical.metadata;

import com.google.common.collect.Lists;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Structural predicates, accessors and factories for query blocks. */
public final class QueryBlocks {
  /** Placeholder outputs for a block whose values are unused. */
  public static final List<Expr> NO_OUTPUTS = List.of(Literal.of(1));

  private QueryBlocks() {}

  /** {@code COUNT(*) FILTER (WHERE filter)}. */
  public static Aggregate createCount(Expr filter) {
    return new Aggregate(CoreFunctions.COUNT, List.of(), false, filter, List.of(), Type.INTEGER);
  }

  public static Aggregate withFilter(Aggregate call, Expr filter) {
    return new Aggregate(
        call.function(), call.operands(), call.distinct(), filter, call.order(), call.type());
  }

  public static @Nullable Source findSource(Select select, int id) {
    for (Source source : select.sources()) {
      if (source.id() == id) {
        return source;
      }
    }
    return null;
  }

  public static boolean hasJoin(Select select, Join join) {
    for (Source source : select.sources()) {
      if (source.join() == join) {
        return true;
      }
    }
    return false;
  }

  /** Whether each source is filtered by WHERE alone. */
  public static boolean isInnerOnly(Select select) {
    for (Source source : select.sources()) {
      if (source.join() != Join.INNER || !source.on().isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** The expressions that are computed after WHERE and grouping. */
  public static List<Expr> getResultExprs(Select select) {
    List<Expr> exprs = PlanTrees.concat(select.having(), select.outputs());
    exprs.addAll(getSortExprs(select));
    return exprs;
  }

  public static List<Expr> getSortExprs(Select select) {
    return select.order().isEmpty() ? List.of() : Lists.transform(select.order(), SortKey::expr);
  }

  /** Applies {@code mapper} to each expression in HAVING, the outputs and ORDER BY. */
  public static Select mapResults(Select select, UnaryOperator<Expr> mapper) {
    return select
        .withHaving(Exprs.map(select.having(), mapper))
        .withOutputs(Exprs.map(select.outputs(), mapper))
        .withOrder(Exprs.map(select.order(), key -> key.withExpr(mapper.apply(key.expr()))));
  }

  public static List<Aggregate> getAggregates(Select select) {
    List<Aggregate> aggregates = new ArrayList<>();
    if (select.grouping() != null) {
      for (Expr expr : getResultExprs(select)) {
        collectAggregates(expr, aggregates);
      }
    }
    return aggregates;
  }

  private static void collectAggregates(Expr expr, List<Aggregate> aggregates) {
    if (expr instanceof Aggregate call) {
      aggregates.add(call);
      return;
    }
    for (Expr child : Exprs.getChildren(expr)) {
      collectAggregates(child, aggregates);
    }
  }

  public static boolean hasWindow(Select select) {
    for (Expr expr : getResultExprs(select)) {
      if (PlanTrees.hasWindow(expr)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the block only joins, filters and projects. */
  public static boolean isSelectProjectJoin(Select select) {
    return !select.distinct() && select.grouping() == null && hasIndependentRows(select);
  }

  /** Whether no result row depends on another: no sorting, LIMIT or window function. */
  public static boolean hasIndependentRows(Select select) {
    return !select.hasLimitOrOffset() && select.order().isEmpty() && !hasWindow(select);
  }

  /** Whether the block aggregates all its rows, even none, into one. */
  public static boolean isScalarAggregate(Select select) {
    Grouping grouping = select.grouping();
    return grouping != null && grouping.keys().isEmpty() && grouping.sets().isEmpty();
  }

  public static boolean hasGroupingSets(Select select) {
    return select.grouping() != null && !select.grouping().sets().isEmpty();
  }

  /** The keys of a plain GROUP BY; none for any other block. */
  public static List<Expr> getGroupKeys(Select select) {
    Grouping grouping = select.grouping();
    return grouping == null || !grouping.sets().isEmpty() ? List.of() : grouping.keys();
  }

  /** Whether the block gives exactly one row on every database. */
  public static boolean returnsExactlyOneRow(Select select) {
    return !select.hasLimitOrOffset()
        && select.having().isEmpty()
        && (isScalarAggregate(select)
            || (select.grouping() == null
                && select.sources().isEmpty()
                && select.where().isEmpty()));
  }

  /** Whether {@code plan} has the canonical form of an empty relation. */
  public static boolean isEmpty(Plan plan) {
    if (!(plan instanceof Select select)) {
      return false;
    }
    boolean hasRowOnEmptyInput = isScalarAggregate(select) || hasGroupingSets(select);
    return PlanTrees.isInteger(select.limit(), 0)
        || isFalse(select.having())
        || (isFalse(select.where()) && !hasRowOnEmptyInput);
  }

  public static boolean isFalse(List<Expr> conjuncts) {
    return conjuncts.size() == 1 && PlanTrees.isInteger(conjuncts.getFirst(), 0);
  }

  /** Creates an empty block with the column count of {@code plan}. */
  public static Select createEmpty(Plan plan) {
    return Select.of(
        List.of(), List.of(Literal.FALSE), Collections.nCopies(plan.types().size(), Literal.NULL));
  }

  public static Select addFilter(Select select, List<Expr> conjuncts) {
    return select.withWhere(PlanTrees.concat(select.where(), conjuncts));
  }

  public static Source withPlan(Source source, Plan plan) {
    return new Source(source.id(), plan, source.join(), source.on());
  }

  public static List<Expr> getColumns(Source source) {
    List<Expr> columns = new ArrayList<>();
    for (Type type : source.plan().types()) {
      columns.add(new ColumnRef(source.id(), columns.size(), type));
    }
    return columns;
  }

  /** {@code SELECT * FROM plan}. */
  public static Select createSelectAll(Plan plan, NormalizationContext session) {
    Source source = Source.ofInner(session.allocateId(), plan);
    return Select.of(List.of(source), List.of(), getColumns(source));
  }

  public static Select toBlock(Plan plan, NormalizationContext session) {
    return plan instanceof Select select ? select : createSelectAll(plan, session);
  }

  /** Returns the source's plan if {@code select} is an identity projection of it, else null. */
  public static @Nullable Plan unwrapIdentityProjection(Select select) {
    if (select.sources().size() != 1 || !select.where().isEmpty() || !isSelectProjectJoin(select)) {
      return null;
    }
    Source source = select.sources().getFirst();
    return isInnerOnly(select) && select.outputs().equals(getColumns(source))
        ? source.plan()
        : null;
  }

  public static Aggregate withOperand(Aggregate call, Expr operand) {
    return new Aggregate(
        call.function(),
        List.of(operand),
        call.distinct(),
        call.filter(),
        call.order(),
        call.type());
  }

  public static Select replaceAggregates(Select select, Function<Aggregate, Expr> replacement) {
    return mapResults(
        select,
        result ->
            PlanTrees.replaceOutermost(
                result, node -> node instanceof Aggregate call ? replacement.apply(call) : null));
  }

  /** Creates the MAX or MIN of {@code value} over the select-project-join block {@code input}. */
  public static Select createMinMax(Select input, Expr value, boolean isMax) {
    Expr call =
        new Aggregate(
            isMax ? CoreFunctions.MAX : CoreFunctions.MIN,
            List.of(value),
            false,
            Literal.TRUE,
            List.of(),
            value.type());
    return Select.of(input.sources(), input.where(), List.of(call))
        .withGrouping(Grouping.of(List.of()));
  }

  /**
   * Replaces DISTINCT with GROUP BY so that outputs can be removed; null if that is not possible.
   */
  public static @Nullable Select withoutDistinct(Select select) {
    if (!select.distinct()) {
      return select;
    }
    return select.grouping() != null || hasWindow(select)
        ? null
        : select.withDistinct(false).withGrouping(Grouping.of(select.outputs()));
  }

  /** Whether the block only projects and sorts the columns of one source. */
  public static boolean isColumnProjection(Select select) {
    return select.sources().size() == 1
        && select.where().isEmpty()
        && select.grouping() == null
        && getResultExprs(select).stream().allMatch(ColumnRef.class::isInstance);
  }

  /** Whether the block keeps the first row by one sort key. */
  public static boolean isTopOne(Select select) {
    return select.order().size() == 1
        && PlanTrees.isInteger(select.limit(), 1)
        && select.offset() == null;
  }

  /**
   * Filters the select-project-join block {@code input} to rows whose leading outputs equal {@code
   * values}, NULL matching NULL.
   */
  public static Select filterByOutputs(Select input, List<Expr> values) {
    List<Expr> matches = new ArrayList<>();
    for (Expr value : values) {
      matches.add(Exprs.createPredicate(Op.IS, value, input.outputs().get(matches.size())));
    }
    return addFilter(input, matches);
  }

  /**
   * Whether HAVING rejects each group in which the aggregates matching {@code hasEmptyInput} have
   * no input rows.
   */
  public static boolean rejectsEmptyGroups(
      Select select, Predicate<Aggregate> hasEmptyInput, NormalizationContext session) {
    for (Expr conjunct : select.having()) {
      Restriction restriction = Restriction.of(conjunct, session);
      if (restriction != null
          && restriction.term() instanceof Aggregate count
          && FunctionProperties.isCount(count)
          && hasEmptyInput.test(count)
          && restriction.values().intersect(ValueSet.ZERO).isEmpty(Type.INTEGER)) {
        return true;
      }
    }
    return Logic.anyRejectsNulls(
        select.having(),
        node ->
            node instanceof Aggregate call
                && !FunctionProperties.isCount(call)
                && hasEmptyInput.test(call));
  }

  /** Creates an EXISTS test that the current row's group has a row satisfying {@code condition}. */
  public static Expr createGroupExists(
      Select select, Expr condition, NormalizationContext session) {
    Select input =
        addFilter(
            Select.of(select.sources(), select.where(), getGroupKeys(select)), List.of(condition));
    return new Exists(
        filterByOutputs(PlanTrees.copyWithFreshIds(input, session), getGroupKeys(select)));
  }
}
