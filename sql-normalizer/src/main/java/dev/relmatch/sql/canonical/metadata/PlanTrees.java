package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Subquery;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Searches and rewrites that descend into subqueries and respect the scope of source ids. */
public final class PlanTrees {
  private PlanTrees() {}

  /** Every use of a column that the expression does not itself define. */
  public static List<ColumnRef> findFreeColumns(Expr expr) {
    List<ColumnRef> columns = new ArrayList<>();
    collectFreeColumns(expr, columns);
    return columns;
  }

  /** Every use of a column that the plan does not itself define. */
  public static List<ColumnRef> findFreeColumns(Plan plan) {
    return findFreeColumns(plan, PlanTrees::findFreeColumns);
  }

  /** {@code inputColumns} returns the free columns of an input of {@code plan}. */
  static List<ColumnRef> findFreeColumns(Plan plan, Function<Plan, List<ColumnRef>> inputColumns) {
    if (plan instanceof Scan) {
      return List.of();
    }
    List<ColumnRef> columns = findColumnRefs(plan, inputColumns);
    if (plan instanceof Select select) {
      columns.removeIf(column -> QueryBlocks.findSource(select, column.source()) != null);
    }
    return columns;
  }

  /** Every use, at any depth, of a column of the plan's own sources or of those around it. */
  public static List<ColumnRef> findColumnRefs(Plan plan) {
    return findColumnRefs(plan, PlanTrees::findFreeColumns);
  }

  private static List<ColumnRef> findColumnRefs(
      Plan plan, Function<Plan, List<ColumnRef>> inputColumns) {
    List<ColumnRef> columns = new ArrayList<>();
    for (Plan input : Plans.getInputs(plan)) {
      columns.addAll(inputColumns.apply(input));
    }
    for (Expr expr : Plans.getExprs(plan)) {
      collectFreeColumns(expr, columns);
    }
    return columns;
  }

  private static void collectFreeColumns(Expr expr, List<ColumnRef> columns) {
    if (expr instanceof ColumnRef column) {
      columns.add(column);
      return;
    }
    for (Expr child : Exprs.getChildren(expr)) {
      collectFreeColumns(child, columns);
    }
    if (expr instanceof Subquery subquery) {
      columns.addAll(findFreeColumns(subquery.plan()));
    }
  }

  /** Returns the indexes of the {@code columns} that belong to {@code source}. */
  public static BitSet getColumnIndexes(List<ColumnRef> columns, int source) {
    BitSet indexes = new BitSet();
    for (ColumnRef column : columns) {
      if (column.source() == source) {
        indexes.set(column.index());
      }
    }
    return indexes;
  }

  public static boolean referencesSource(Expr expr, int source) {
    return !getColumnIndexes(findFreeColumns(expr), source).isEmpty();
  }

  /** Whether any of the columns belongs to one of the sources. */
  public static boolean referencesAnySource(List<ColumnRef> columns, List<Source> sources) {
    for (ColumnRef column : columns) {
      for (Source source : sources) {
        if (column.source() == source.id()) {
          return true;
        }
      }
    }
    return false;
  }

  public static boolean isColumnOf(Expr expr, Source source) {
    return expr instanceof ColumnRef column && column.source() == source.id();
  }

  public static boolean hasSubquery(Expr expr) {
    return Exprs.contains(expr, node -> node instanceof Subquery);
  }

  public static boolean hasAggregate(Expr expr) {
    return Exprs.contains(expr, node -> node instanceof Aggregate);
  }

  public static boolean hasWindow(Expr expr) {
    return Exprs.contains(expr, node -> node instanceof Window);
  }

  /** Whether the value depends on other rows of its block, so that it cannot leave the block. */
  public static boolean hasAggregateOrWindow(Expr expr) {
    return Exprs.contains(expr, node -> node instanceof Aggregate || node instanceof Window);
  }

  public static boolean isNull(Expr expr) {
    return expr instanceof Literal literal && literal.value() == null;
  }

  /** Whether the expression is this integer or truth value. */
  public static boolean isInteger(@Nullable Expr expr, long value) {
    return expr instanceof Literal literal
        && literal.value() instanceof Long actual
        && actual == value;
  }

  /** Replaces columns at any depth. The replacements are not searched again. */
  public static Expr replaceColumns(Expr expr, Function<ColumnRef, Expr> replacement) {
    return Plans.rewrite(expr, plan -> plan, toExprMapper(replacement));
  }

  /** Replaces columns at any depth. The replacements are not searched again. */
  public static Select replaceColumns(Select select, Function<ColumnRef, Expr> replacement) {
    return (Select) Plans.rewrite(select, plan -> plan, toExprMapper(replacement));
  }

  private static UnaryOperator<Expr> toExprMapper(Function<ColumnRef, Expr> replacement) {
    return expr -> expr instanceof ColumnRef column ? replacement.apply(column) : expr;
  }

  /** Maps the columns of source {@code from} to the same columns of source {@code to}. */
  public static Function<ColumnRef, Expr> createSourceSubstitution(int from, int to) {
    return column ->
        column.source() == from ? new ColumnRef(to, column.index(), column.type()) : column;
  }

  /** Maps each column of {@code source} to a copy of the element of {@code values} at its index. */
  public static Function<ColumnRef, Expr> createValueSubstitution(
      int source, List<Expr> values, NormalizationContext session) {
    return column ->
        column.source() == source ? copyWithFreshIds(values.get(column.index()), session) : column;
  }

  /** Replaces the outermost nodes for which there is a replacement, outside subqueries. */
  public static Expr replaceOutermost(Expr expr, Function<Expr, @Nullable Expr> replacement) {
    Expr replaced = replacement.apply(expr);
    return replaced != null
        ? replaced
        : Exprs.mapChildren(expr, child -> replaceOutermost(child, replacement));
  }

  /** The expression with unused ids for the sources that it defines. */
  public static Expr copyWithFreshIds(Expr expr, NormalizationContext session) {
    return hasSubquery(expr) ? new SourceRenumberer(session::allocateId).apply(expr) : expr;
  }

  /** The block with unused ids for the sources that it defines. */
  public static Select copyWithFreshIds(Select select, NormalizationContext session) {
    return new SourceRenumberer(session::allocateId).apply(select);
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> combined = new ArrayList<>(first);
    combined.addAll(second);
    return combined;
  }

  public static <T> List<T> withoutElement(List<T> items, int index) {
    List<T> remaining = new ArrayList<>(items);
    remaining.remove(index);
    return remaining;
  }

  public static <T> List<T> withElement(List<T> items, int index, T replacement) {
    List<T> changed = new ArrayList<>(items);
    changed.set(index, replacement);
    return changed;
  }

  /** Maps each column of {@code source} to NULL. */
  public static Function<ColumnRef, Expr> createNullSubstitution(Source source) {
    return column -> column.source() == source.id() ? new Literal(null, column.type()) : column;
  }

  /** Whether the expression is an integer constant of one or more. */
  public static boolean isPositive(@Nullable Expr expr) {
    return expr instanceof Literal literal && literal.value() instanceof Long value && value > 0;
  }
}
