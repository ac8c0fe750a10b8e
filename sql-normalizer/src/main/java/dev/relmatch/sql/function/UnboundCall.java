package dev.relmatch.sql.function;

import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.dialect.Typing;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call that is being bound to {@code function}.
 *
 * @param clauses null unless the call is an aggregate or window call
 */
public record UnboundCall(
    FunctionCatalog catalog,
    Typing typing,
    FunctionDefinition function,
    List<BoundValue> arguments,
    @Nullable AggregateClauses clauses) {
  public BoundValue getArgument(int index) {
    return arguments.get(index);
  }

  public int getArity() {
    return arguments.size();
  }

  public boolean isDistinct() {
    return clauses != null && clauses.isDistinct();
  }

  public UnboundCall withArguments(BoundValue... replacements) {
    return withArguments(List.of(replacements));
  }

  public UnboundCall withArguments(List<BoundValue> replacements) {
    return new UnboundCall(catalog, typing, function, replacements, clauses);
  }

  public UnboundCall withFunction(FunctionDefinition replacement) {
    return new UnboundCall(catalog, typing, replacement, arguments, clauses);
  }

  /** Converts the arguments to the parameter types and builds the call; null if they do not fit. */
  public @Nullable BoundValue bindBySignature() {
    return typing.bindBySignature(this);
  }

  /** Binds a call of the dialect's own definition of {@code other} in place of this call. */
  public @Nullable BoundValue bindAs(FunctionDefinition other, BoundValue... otherArguments) {
    return catalog.bindFirstMatch(catalog.getOverloads(other), List.of(otherArguments), clauses);
  }

  /** Builds the call with unconverted arguments and the declared result type. */
  public BoundValue build() {
    List<Expr> operands = BoundValue.toExprs(arguments);
    return build(operands, function.deriveResultType(operands));
  }

  /** Builds the call with unconverted arguments. */
  public BoundValue build(Type type) {
    return build(BoundValue.toExprs(arguments), type);
  }

  public BoundValue build(List<Expr> operands, Type type) {
    return BoundValue.of(
        clauses == null
            ? new Call(function, operands, type)
            : clauses.buildCall(
                clauses.mayHaveEmptyInput() ? typing.adaptToEmptyInput(function) : function,
                operands,
                type));
  }
}
