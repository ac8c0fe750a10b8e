package dev.relmatch.sql.function;

import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The parameters of a function. A numeric parameter accepts any number without conversion, a
 * temporal one any date, time or interval, and one of the family {@code ANY} any value.
 *
 * @param variadic whether the last parameter repeats
 * @param lambdas for the index of each lambda argument, the types of its parameters as a function
 *     of the types of the other arguments
 */
public record Signature(
    List<Type> parameters,
    int requiredCount,
    boolean variadic,
    Map<Integer, UnaryOperator<List<Type>>> lambdas) {
  static final Signature UNCHECKED = new Signature(List.of(Type.ANY), 0, true, Map.of());

  static Signature of(List<Type> required) {
    return new Signature(required, required.size(), false, Map.of());
  }

  Signature withOptional(List<Type> types) {
    return appendParameters(types, false);
  }

  Signature withVariadic(Type type) {
    return appendParameters(List.of(type), true);
  }

  Signature withLambda(int index, UnaryOperator<List<Type>> parameterTypes) {
    Map<Integer, UnaryOperator<List<Type>>> extended = new HashMap<>(lambdas);
    extended.put(index, parameterTypes);
    return new Signature(parameters, requiredCount, variadic, Map.copyOf(extended));
  }

  private Signature appendParameters(List<Type> types, boolean repeatsLast) {
    List<Type> extended =
        new ArrayList<>(parameters.subList(0, parameters.size() - (variadic ? 1 : 0)));
    extended.addAll(types);
    return new Signature(List.copyOf(extended), requiredCount, repeatsLast, lambdas);
  }

  public boolean acceptsArity(int arity) {
    return arity >= requiredCount && (variadic || arity <= parameters.size());
  }

  public Type getParameterType(int index) {
    return parameters.get(Math.min(index, parameters.size() - 1));
  }
}
