package dev.relmatch.sql.canonical;

import dev.relmatch.sql.canonical.metadata.Implication;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.RealArithmetic;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import java.util.ArrayList;
import java.util.List;

/**
 * A result column as {@code constant * factors / divisors}. Two products that differ only in
 * association differ only by rounding, which result comparison tolerates; both are NULL when a
 * factor is NULL or a divisor is zero.
 */
record Product(double constant, List<Expr> factors, List<Expr> divisors) {
  private static final double RELATIVE_TOLERANCE = 1e-14;

  private static Product of(Expr expr) {
    if (expr instanceof Literal literal
        && literal.value() instanceof Long integer
        && integer != integer.shortValue()) {
      // Integers are compared exactly, and large ones could fall within RELATIVE_TOLERANCE.
      return new Product(1, List.of(expr), List.of());
    }
    Expr value = RealArithmetic.unwrapCast(expr);
    if (value instanceof Literal literal
        && literal.value() instanceof Double number
        && number != 0) {
      return new Product(number, List.of(), List.of());
    }
    if (value instanceof Call call && call.op() == Op.MULTIPLY && call.operands().size() == 2) {
      return fromOperand(call.getOperand(0)).multiply(fromOperand(call.getOperand(1)));
    }
    if (value instanceof Call call && call.op() == Op.DIVIDE && RealArithmetic.isArithmetic(call)) {
      Product divisor = fromOperand(call.getOperand(1));
      if (divisor.divisors.isEmpty()) {
        return fromOperand(call.getOperand(0))
            .multiply(new Product(1 / divisor.constant, List.of(), divisor.factors));
      }
    }
    return new Product(1, List.of(value.type().isNumeric() ? value : expr), List.of());
  }

  // Arithmetic coerces text to a number; a plain output column is not coerced.
  private static Product fromOperand(Expr expr) {
    return of(expr.type().isNumeric() ? expr : RealArithmetic.castToReal(expr));
  }

  private Product multiply(Product other) {
    return new Product(
        constant * other.constant,
        PlanTrees.concat(factors, other.factors),
        PlanTrees.concat(divisors, other.divisors));
  }

  /**
   * Whether {@code first} and {@code second} are sums or differences of products equal up to
   * rounding.
   */
  static boolean areAlmostEqual(Expr first, Expr second, PredicateContext facts) {
    if (first instanceof Call left
        && second instanceof Call right
        && left.op() == right.op()
        && (left.op() == Op.ADD || left.op() == Op.SUBTRACT)) {
      return areAlmostEqual(left.getOperand(0), right.getOperand(0), facts)
          && areAlmostEqual(left.getOperand(1), right.getOperand(1), facts);
    }
    return of(first).isAlmostEqual(of(second), facts);
  }

  private boolean isAlmostEqual(Product other, PredicateContext facts) {
    return (Double.isFinite(constant)
            ? Math.abs(constant - other.constant) <= RELATIVE_TOLERANCE * Math.abs(constant)
            : constant == other.constant)
        && areEquivalentMultisets(factors, other.factors, facts)
        && areEquivalentMultisets(divisors, other.divisors, facts);
  }

  private static boolean areEquivalentMultisets(
      List<Expr> first, List<Expr> second, PredicateContext facts) {
    List<Expr> unmatched = new ArrayList<>(second);
    for (Expr expr : first) {
      int index = 0;
      while (index < unmatched.size()
          && !Implication.areCongruent(expr, unmatched.get(index), facts)) {
        index++;
      }
      if (index == unmatched.size()) {
        return false;
      }
      unmatched.remove(index);
    }
    return unmatched.isEmpty();
  }
}
