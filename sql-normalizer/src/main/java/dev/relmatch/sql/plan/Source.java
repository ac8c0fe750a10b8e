package dev.relmatch.sql.plan;

import java.util.List;

/**
 * One item of a FROM clause, joined to all the items before it. Its plan may refer to those items.
 *
 * @param id what {@link Expr.ColumnRef} refers to; unique within a whole query
 * @param on the conjuncts of the join condition. The binder moves those of an inner join to WHERE,
 *     unless a full join follows
 */
public record Source(int id, Plan plan, Join join, List<Expr> on) {
  /** A right join is a left join whose earlier items are wrapped in one block. */
  public enum Join {
    INNER,
    LEFT,
    FULL
  }

  public Source {
    on = List.copyOf(on);
  }

  public static Source ofInner(int id, Plan plan) {
    return new Source(id, plan, Join.INNER, List.of());
  }

  public Expr.ColumnRef getColumnRef(int index) {
    return new Expr.ColumnRef(id, index, plan.types().get(index));
  }
}
