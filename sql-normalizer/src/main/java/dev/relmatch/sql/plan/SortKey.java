package dev.relmatch.sql.plan;

/** One ORDER BY term, with an explicit NULL order. */
public record SortKey(Expr expr, boolean descending, boolean nullsFirst) {
  public SortKey withExpr(Expr replacement) {
    return new SortKey(replacement, descending, nullsFirst);
  }
}
