package dev.relmatch.sql.value;

import java.util.ArrayList;
import java.util.List;

/**
 * The input of an aggregate, after FILTER and DISTINCT.
 *
 * @param rows the arguments for each row, NULLs included. They are sorted by the call's ORDER BY;
 *     for an order-sensitive aggregate, the interpreter tries each order of tied rows
 */
public record AggregateInput(List<Arguments> rows, CallSite site) {
  /** Returns the rows whose first argument is not NULL. */
  public List<Arguments> getNonNullRows() {
    List<Arguments> nonNullRows = new ArrayList<>(rows.size());
    for (Arguments row : rows) {
      if (!row.isNull(0)) {
        nonNullRows.add(row);
      }
    }
    return nonNullRows;
  }

  /** Returns the values of the first argument that are not NULL. */
  public List<Object> getNonNullValues() {
    List<Object> values = new ArrayList<>(rows.size());
    for (Arguments row : rows) {
      if (!row.isNull(0)) {
        values.add(row.get(0));
      }
    }
    return values;
  }

  public EvaluationContext getContext() {
    return site.context();
  }
}
