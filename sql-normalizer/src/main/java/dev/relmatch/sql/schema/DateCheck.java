package dev.relmatch.sql.schema;

import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.function.FunctionTrait;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.value.Values;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The declared constraint {@code CHECK (is_date(column, 'format'))}. No engine has this predicate,
 * and no query can call it.
 */
public record DateCheck(int column, DateFormat format) {
  public static final FunctionDefinition IS_DATE =
      FunctionDefinition.scalar("is_date")
          .takes(Type.ANY, Type.TEXT)
          .returns(Type.BOOLEAN)
          .with(FunctionTrait.STRICT)
          .infallible()
          .evaluatedBy(arguments -> evaluate(arguments.get(0), arguments.get(1)));

  private static final String PREFIX = "is_date(";
  private static final String SEPARATOR = ", '";

  /** Returns the date check that {@code sql}, an element of {@link Table#checks}, states. */
  public static Optional<DateCheck> parse(Table table, String sql) {
    if (sql.startsWith(PREFIX) && sql.endsWith("')") && sql.contains(SEPARATOR)) {
      String name = sql.substring(PREFIX.length(), sql.lastIndexOf(SEPARATOR));
      String pattern =
          sql.substring(sql.lastIndexOf(SEPARATOR) + SEPARATOR.length(), sql.length() - 2);
      int column = table.columns().stream().map(Column::name).toList().indexOf(name);
      return DateFormat.findByPattern(pattern)
          .filter(_ -> column >= 0)
          .map(format -> new DateCheck(column, format));
    }
    return Optional.empty();
  }

  /** Returns the date check on the column of {@code table} at index {@code column}. */
  public static Optional<DateCheck> find(Table table, int column) {
    return table.checks().stream()
        .flatMap(sql -> parse(table, sql).stream())
        .filter(check -> check.column == column)
        .findFirst();
  }

  /** Computes {@code is_date(value, pattern)}. */
  public static @Nullable Object evaluate(@Nullable Object value, @Nullable Object pattern) {
    return value == null
        ? null
        : Values.fromBoolean(
            DateFormat.findByPattern(String.valueOf(pattern))
                .orElseThrow()
                .isValid(value.toString()));
  }

  /** Returns the form that {@link #parse} reads; the column's name is never quoted. */
  public String toSql(Table table) {
    return PREFIX + table.columns().get(column).name() + SEPARATOR + format.getPattern() + "')";
  }

  /** Returns the condition over source 0. */
  public Expr toCondition(Table table) {
    Expr value = new Expr.ColumnRef(0, column, table.columns().get(column).type());
    return new Expr.Call(
        IS_DATE, List.of(value, Expr.Literal.of(format.getPattern())), Type.BOOLEAN);
  }
}
