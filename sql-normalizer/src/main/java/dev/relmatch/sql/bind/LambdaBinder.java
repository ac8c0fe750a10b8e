package dev.relmatch.sql.bind;

import dev.relmatch.grammar.Construct;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** Binds the lambda arguments of a call, and references to their parameters. */
final class LambdaBinder {
  /** A parameter of a lambda whose body is being bound. */
  record Parameter(String name, Type type) {}

  private LambdaBinder() {}

  /**
   * Binds each lambda among {@code operands} into {@code arguments}, in which the other operands of
   * the function {@code name} are bound already.
   */
  static void bindLambdas(
      String name, List<SqlNode> operands, List<BoundValue> arguments, ExprBinder binder) {
    for (int index = 0; index < operands.size(); index++) {
      if (Construct.of(operands.get(index)) == Construct.LAMBDA) {
        List<Type> types =
            deriveParameterTypes(name, index, operands, arguments, binder.scope.context());
        arguments.set(index, bindLambda((SqlCall) operands.get(index), types, binder));
      }
    }
  }

  private static List<Type> deriveParameterTypes(
      String name,
      int lambdaIndex,
      List<SqlNode> operands,
      List<BoundValue> arguments,
      BindingContext context) {
    List<Type> otherTypes = new ArrayList<>();
    for (int index = 0; index < operands.size(); index++) {
      if (Construct.of(operands.get(index)) != Construct.LAMBDA) {
        otherTypes.add(arguments.get(index).getType());
      }
    }
    for (FunctionDefinition function : context.functions.findByName(name)) {
      UnaryOperator<List<Type>> derivation = function.getSignature().lambdas().get(lambdaIndex);
      if (derivation != null
          && function.getSignature().acceptsArity(operands.size())
          && !otherTypes.isEmpty()) {
        return derivation.apply(otherTypes);
      }
    }
    return List.of();
  }

  /** A parameter beyond {@code types} has an unknown type. */
  private static BoundValue bindLambda(SqlCall lambda, List<Type> types, ExprBinder binder) {
    BindingContext context = binder.scope.context();
    List<Parameter> parameters = new ArrayList<>();
    for (SqlNode node : lambda.<SqlNodeList>operand(0)) {
      if (!(node instanceof SqlIdentifier identifier) || !identifier.isSimple()) {
        throw PlanningException.ofUnsupported("a lambda parameter that is not a name");
      }
      parameters.add(
          new Parameter(
              context.getName(identifier, 0),
              parameters.size() < types.size() ? types.get(parameters.size()) : Type.ANY));
    }
    context.lambdas.addFirst(parameters);
    Expr body;
    try {
      body = binder.bind(lambda.operand(1)).expr();
    } finally {
      context.lambdas.removeFirst();
    }
    if (Exprs.contains(
        body,
        node ->
            node instanceof Expr.Subquery
                || ((node instanceof Aggregate || node instanceof Window)
                    && Exprs.contains(node, Expr.LambdaParameter.class::isInstance)))) {
      throw PlanningException.ofUnsupported(
          "a subquery, or an aggregate of a parameter, inside a lambda");
    }
    return BoundValue.of(new Expr.Lambda(parameters.size(), body));
  }

  /** Returns the innermost lambda parameter that {@code path} names, or null. */
  static @Nullable BoundValue findParameter(List<String> path, BindingContext context) {
    for (int depth = 0; depth < context.lambdas.size(); depth++) {
      List<Parameter> parameters = context.lambdas.get(depth);
      for (int index = 0; index < parameters.size(); index++) {
        if (context.isSameName(parameters.get(index).name(), path.getFirst())) {
          Expr parameter = new Expr.LambdaParameter(depth, index, parameters.get(index).type());
          return FieldBinder.bindPath(
              BoundValue.of(parameter), path.subList(1, path.size()), context);
        }
      }
    }
    return null;
  }
}
