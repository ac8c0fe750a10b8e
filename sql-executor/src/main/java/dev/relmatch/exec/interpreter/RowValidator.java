package dev.relmatch.exec.interpreter;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.relmatch.exec.sandbox.TableRows;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.Key;
import dev.relmatch.sql.schema.Table;
import dev.relmatch.sql.value.CollatedText;
import dev.relmatch.sql.value.JsonValue;
import dev.relmatch.sql.value.UnknownValue;
import dev.relmatch.sql.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whether the dialect's engine certainly stores a table's rows as they are. */
final class RowValidator {
  private static final long STEPS_PER_ROW = 10_000;

  private static final String UNIQUE_PREFIX = "UNIQUE (";

  private final Map<List<Object>, List<Expr>> indexExprs = new HashMap<>();
  private final Planner planner;
  private final ModelledOperatorEvaluator operators;

  RowValidator(Planner planner, ModelledOperatorEvaluator operators) {
    this.planner = planner;
    this.operators = operators;
  }

  /** Checks values, NOT NULL, keys and CHECKs. What cannot be checked counts as violated. */
  boolean areRowsValid(TableRows tableRows) {
    Table table = tableRows.table();
    List<@Nullable Object[]> rows = tableRows.rows();

    try {
      return CandidateAbortedException.convertFailures(() ->
          rows.stream().allMatch(row -> areValuesStorable(table, row) && passesChecks(table, row))
              && table.keys().stream().allMatch(key -> isUnique(table, key, rows))
              && (rows.size() <= 1
                  || table.otherConstraints().stream()
                      .allMatch(constraint -> satisfiesExpressionIndex(table, constraint, rows))));
    } catch (CandidateAbortedException _) {
      return false;
    }
  }

  private boolean areValuesStorable(Table table, @Nullable Object[] row) {
    for (int index = 0; index < row.length; index++) {
      Column column = table.columns().get(index);
      Object value = row[index];
      if (column.generated() == null
          && (value == null ? column.notNull() : !canStore(value, column))) {
        return false;
      }
    }
    return true;
  }

  /** A value of a type that is not modelled is checked in its stored form. */
  private boolean canStore(Object storedValue, Column column) {
    Object value = operators.decodeValue(storedValue, column.type());
    boolean isOpaque = value == UnknownValue.INSTANCE || value instanceof JsonValue;
    return operators.evaluation.canStore(isOpaque ? storedValue : value, column);
  }

  private boolean passesChecks(Table table, @Nullable Object[] row) {
    List<Expr> checks = table.checks().isEmpty() ? List.of() : planner.getChecks(table);
    operators.stepBudget.setRemainingSteps(STEPS_PER_ROW);
    for (Expr check : checks) {
      boolean readsGeneratedColumn =
          Exprs.contains(
              check,
              node ->
                  node instanceof ColumnRef column
                      && table.columns().get(column.index()).generated() != null);
      Object value = operators.evaluate(check, new @Nullable Object[][] {row});
      if (readsGeneratedColumn || (value != null && !Values.isTrue(value))) {
        return false;
      }
    }
    return checks.size() >= table.checks().size();
  }

  /** Ignores generated columns, so the rows must differ in the other columns of {@code key}. */
  private boolean isUnique(Table table, Key key, List<@Nullable Object[]> rows) {
    List<@Nullable Object[]> keyRows = new ArrayList<>();
    for (@Nullable Object[] row : rows) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int index : key.columns()) {
        Column column = table.columns().get(index);
        Object value = row[index];
        if (column.generated() == null) {
          values.add(value == null ? null : toKeyValue(value, column));
        }
      }
      if (!values.contains(null)) {
        keyRows.add(values.toArray());
      }
    }
    return operators.comparator.groupByKey(keyRows, row -> row).size() == keyRows.size();
  }

  /**
   * Whether {@code constraint} is a unique index on expressions in which {@code rows} differ under
   * every collation. NULLs count as equal, and the condition of a partial index as true.
   */
  private boolean satisfiesExpressionIndex(
      Table table, String constraint, List<@Nullable Object[]> rows) {
    if (!constraint.startsWith(UNIQUE_PREFIX)) {
      return false;
    }
    List<Expr> exprs =
        indexExprs.computeIfAbsent(
            List.of(table, constraint),
            _ ->
                RowExprBinder.bindRowExprs(
                    planner,
                    table,
                    constraint.substring(UNIQUE_PREFIX.length(), constraint.length() - 1)));
    Set<List<String>> keys = new HashSet<>();
    for (@Nullable Object[] row : rows) {
      operators.stepBudget.setRemainingSteps(STEPS_PER_ROW);
      List<String> key = new ArrayList<>();
      for (Expr expr : exprs) {
        Object value = operators.evaluate(expr, new @Nullable Object[][] {row});
        key.add(
            value instanceof Number number
                ? Float.toString(number.floatValue() + 0f)
                : Ascii.toLowerCase(String.valueOf(value).strip()));
      }
      if (!key.stream().allMatch(CharMatcher.ascii()::matchesAllOf) || !keys.add(key)) {
        return false;
      }
    }
    return true;
  }

  private Object toKeyValue(Object storedValue, Column column) {
    Object value = operators.decodeValue(storedValue, column.type());
    return value instanceof String text
        ? new CollatedText(text, operators.evaluation.getCollation(column.collation()))
        : value == UnknownValue.INSTANCE ? storedValue : value;
  }
}
