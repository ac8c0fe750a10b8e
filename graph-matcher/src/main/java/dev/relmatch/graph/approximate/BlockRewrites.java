package dev.relmatch.graph.approximate;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Accessors and transformations of query blocks, shared by the approximate rewrites. */
final class BlockRewrites {
  private BlockRewrites() {}

  /** Returns the name of the table that source {@code id} scans, or empty if it is not a scan. */
  static String getTableName(Select block, int id) {
    for (Source source : block.sources()) {
      if (source.id() == id && source.plan() instanceof Plan.Scan scan) {
        return scan.table().name();
      }
    }
    return "";
  }

  /** Identifies columns by table name instead of source id, for comparison across blocks. */
  static Expr normalizeColumnRefs(Expr expr, Select block) {
    return Exprs.rewrite(
        expr,
        node ->
            node instanceof ColumnRef ref
                ? new Call(
                    Op.OPAQUE,
                    getTableName(block, ref.source()) + "." + ref.index(),
                    List.of(),
                    ref.type())
                : node);
  }

  /** Returns the normalized WHERE conjuncts other than join conditions. */
  static Set<Expr> getNormalizedFilters(Select block) {
    Set<Expr> filters = new HashSet<>();
    for (Expr condition : block.where()) {
      if (!Exprs.isJoinCondition(condition)) {
        filters.add(normalizeColumnRefs(condition, block));
      }
    }
    return filters;
  }

  static Select replaceColumns(Select block, Function<ColumnRef, Expr> replacement) {
    return (Select)
        Plans.rewrite(
            block,
            UnaryOperator.identity(),
            expr -> expr instanceof ColumnRef ref ? replacement.apply(ref) : expr);
  }

  /**
   * Replaces references to {@code oldSourceId} with {@code newSourceId}, which scans the same
   * table.
   */
  static Select replaceSource(Select block, int oldSourceId, int newSourceId) {
    return replaceColumns(
        block,
        ref ->
            ref.source() == oldSourceId
                ? new ColumnRef(newSourceId, ref.index(), ref.type())
                : ref);
  }

  /**
   * In the clauses after WHERE, replaces equi-joined columns with the one whose table name sorts
   * first.
   */
  static Select unifyJoinColumns(Select block) {
    Map<Expr, Expr> representatives = new HashMap<>();
    for (Expr condition : block.where()) {
      if (Exprs.isJoinCondition(condition)) {
        ColumnRef left =
            (ColumnRef) findRepresentative(representatives, Exprs.getChildren(condition).get(0));
        ColumnRef right =
            (ColumnRef) findRepresentative(representatives, Exprs.getChildren(condition).get(1));
        String leftTable = getTableName(block, left.source());
        String rightTable = getTableName(block, right.source());
        int order = leftTable.compareTo(rightTable);
        if (order != 0 && !leftTable.isEmpty() && !rightTable.isEmpty()) {
          representatives.put(order > 0 ? left : right, order > 0 ? right : left);
        }
      }
    }
    return representatives.isEmpty()
        ? block
        : replaceColumns(block, ref -> findRepresentative(representatives, ref))
            .withSources(block.sources())
            .withWhere(block.where());
  }

  private static Expr findRepresentative(Map<Expr, Expr> representatives, Expr column) {
    Expr next = representatives.get(column);
    return next == null ? column : findRepresentative(representatives, next);
  }

  static <T> List<T> concatLists(List<T> items, List<T> additionalItems) {
    List<T> combined = new ArrayList<>(items);
    combined.addAll(additionalItems);
    return combined;
  }

  static <T> List<T> removeItem(List<T> items, T item) {
    List<T> remaining = new ArrayList<>(items);
    remaining.remove(item);
    return remaining;
  }
}
