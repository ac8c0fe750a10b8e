package dev.relmatch.sql.plan;

import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.function.FunctionTrait;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value computed for each row or group. {@link Exprs} walks and rebuilds these trees. */
public sealed interface Expr {
  Type type();

  /** A column of a {@link Source} of this block or, when correlated, of an enclosing one. */
  record ColumnRef(int source, int index, Type type) implements Expr {
    /** A reference may declare a wider type of the column's family, and still equals the others. */
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ColumnRef column
          && source == column.source
          && index == column.index
          && type.hasSameFamily(column.type);
    }

    @Override
    public int hashCode() {
      return 31 * source + index;
    }
  }

  /**
   * A constant: null, a Long (BOOLEAN, INTEGER), a Double (REAL), a BigDecimal (NUMBER) or a String
   * (TEXT, ISO dates and times, a BLOB's hexadecimal digits).
   */
  record Literal(@Nullable Object value, Type type) implements Expr {
    public static final Literal NULL = new Literal(null, Type.ANY);
    public static final Literal TRUE = new Literal(1L, Type.BOOLEAN);
    public static final Literal FALSE = new Literal(0L, Type.BOOLEAN);

    /** Literals of one family are equal when their values are, whatever their declared widths. */
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Literal literal
          && Objects.equals(value, literal.value)
          && type.hasSameFamily(literal.type);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(value);
    }

    public static Literal of(long value) {
      return new Literal(value, Type.INTEGER);
    }

    public static Literal of(double value) {
      return new Literal(value, Type.REAL);
    }

    public static Literal of(BigDecimal value) {
      return new Literal(value, Type.NUMBER);
    }

    public static Literal of(String value) {
      return new Literal(value, Type.TEXT);
    }
  }

  /**
   * An operator or scalar function.
   *
   * @param name the function's name; for another operator, empty unless {@link Op} specifies it
   * @param function {@link FunctionDefinition#NONE} unless a definition matched the call
   */
  record Call(Op op, String name, FunctionDefinition function, List<Expr> operands, Type type)
      implements Expr {
    public Call {
      operands = List.copyOf(operands);
      if (op == Op.FUNCTION && !function.getName().equals(name)) {
        throw new IllegalArgumentException("a call of " + name + " needs its FunctionDefinition");
      }
    }

    /** A call of any {@code op} but {@link Op#FUNCTION}. */
    public Call(Op op, String name, List<Expr> operands, Type type) {
      this(op, name, FunctionDefinition.NONE, operands, type);
    }

    /** A call of {@code function}, which is opaque if the function is volatile. */
    public Call(FunctionDefinition function, List<Expr> operands, Type type) {
      this(
          function.has(FunctionTrait.VOLATILE) ? Op.OPAQUE : Op.FUNCTION,
          function.getName(),
          function,
          operands,
          type);
    }

    public Call withOperands(List<Expr> replacements) {
      return withOperands(replacements, type);
    }

    public Call withOperands(List<Expr> replacements, Type resultType) {
      return new Call(op, name, function, replacements, resultType);
    }

    public Expr getOperand(int index) {
      return operands.get(index);
    }
  }

  /**
   * An aggregate over the groups of the block that contains it. COUNT(*) has no operands, and
   * {@code filter} is TRUE where there is none.
   */
  record Aggregate(
      FunctionDefinition function,
      List<Expr> operands,
      boolean distinct,
      Expr filter,
      List<SortKey> order,
      Type type)
      implements Expr {
    public Aggregate {
      operands = List.copyOf(operands);
      order = List.copyOf(order);
    }

    public String name() {
      return function.getName();
    }
  }

  /** A window function. {@code filter} is TRUE where there is none. */
  record Window(
      FunctionDefinition function,
      List<Expr> operands,
      boolean distinct,
      Expr filter,
      List<Expr> partition,
      List<SortKey> order,
      Frame frame,
      Type type)
      implements Expr {
    public Window {
      operands = List.copyOf(operands);
      partition = List.copyOf(partition);
      order = List.copyOf(order);
    }

    public String name() {
      return function.getName();
    }
  }

  /**
   * An operand of a higher-order function. Its type is that of {@code body}, which has no subquery
   * and which only proofs rewrite.
   */
  record Lambda(int parameterCount, Expr body) implements Expr {
    @Override
    public Type type() {
      return body.type();
    }
  }

  /**
   * A parameter of an enclosing {@link Lambda}.
   *
   * @param depth the number of lambdas between this node and the one that declares it
   */
  record LambdaParameter(int depth, int index, Type type) implements Expr {}

  /** An expression that contains a plan. */
  sealed interface Subquery extends Expr {
    Plan plan();
  }

  /** The one column of the plan's row, or NULL when it has none. */
  record Scalar(Plan plan) implements Subquery {
    @Override
    public Type type() {
      return plan.types().getFirst();
    }
  }

  record Exists(Plan plan) implements Subquery {
    @Override
    public Type type() {
      return Type.BOOLEAN;
    }
  }

  /**
   * {@code operands comparison SOME (plan)}. IN is SOME with EQ, the only comparison that takes
   * several operands; ALL is NOT SOME with the negated comparison.
   */
  record Some(Op comparison, List<Expr> operands, Plan plan) implements Subquery {
    public Some {
      operands = List.copyOf(operands);
    }

    @Override
    public Type type() {
      return Type.BOOLEAN;
    }
  }
}
