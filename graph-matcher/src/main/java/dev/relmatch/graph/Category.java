package dev.relmatch.graph;

import com.google.common.base.Ascii;

/** The category of an error in a prediction. */
public enum Category {
  /** A table is replaced, missing or extra. */
  TABLE,
  /** A column is replaced. */
  COLUMN,
  /** A join's condition or type differs, or a missing or extra table is used only in joins. */
  JOIN,
  /** A condition is missing, extra, negated, or has another operator or connective. */
  FILTER,
  /** A constant differs. */
  LITERAL,
  /** A comparison includes its bound in one query only. */
  BOUNDARY,
  /** An aggregate function differs, or is missing or extra. */
  AGGREGATE,
  /** The keys of GROUP BY or PARTITION BY differ. */
  GROUPING,
  /** Duplicates are removed in one query only. */
  DISTINCT,
  /** The keys or the direction of ORDER BY differ. */
  ORDER,
  /** LIMIT or OFFSET differs. */
  LIMIT,
  /** The prediction lacks one of the gold's output columns. */
  MISSING_COLUMN,
  /** The prediction has an output column that the gold lacks. */
  EXTRA_COLUMN,
  /** A value is computed with other arithmetic or another function. */
  EXPRESSION,
  /** UNION, INTERSECT or EXCEPT differs, or is missing or extra. */
  SET_OPERATION,
  /** The prediction names a table or column that the schema lacks. */
  INVENTED_NAME;

  /** The name in results, such as {@code missing_column}. */
  public String getLabel() {
    return Ascii.toLowerCase(name());
  }
}
