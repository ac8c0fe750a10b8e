package dev.relmatch.sql.dialect;

import dev.relmatch.sql.plan.Expr;

/**
 * A call that maps a date or timestamp to the calendar period that contains it.
 *
 * @param unit {@code day}, {@code week} (from Monday), {@code month}, {@code quarter} or {@code
 *     year}
 * @param encoding how the call's result identifies the period
 */
public record DateTruncation(Expr operand, String unit, Encoding encoding) {

  /** The representation of a period. */
  public enum Encoding {
    /** Its first day or instant. */
    START,
    /** The text {@code 2024-03} or {@code 2024-03-01}. */
    ISO_TEXT,
    /** The integer {@code 202403} or {@code 20240301}. */
    INTEGER
  }
}
