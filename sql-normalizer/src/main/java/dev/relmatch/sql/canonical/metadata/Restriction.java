package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition that only compares one term with constants. It is NULL exactly when the term is, and
 * otherwise true exactly on {@code values}.
 */
public record Restriction(Expr term, ValueSet values) {
  /** The term that the condition would restrict: that of its first comparison with a constant. */
  public static @Nullable Expr findTerm(Expr condition) {
    if (!(condition instanceof Call call)) {
      return null;
    }
    if (call.op() == Op.AND || call.op() == Op.OR || call.op() == Op.NOT) {
      return findTerm(call.getOperand(0));
    }
    if (!call.op().isComparison()) {
      return null;
    }
    boolean constantFirst = call.getOperand(0) instanceof Literal;
    return constantFirst == call.getOperand(1) instanceof Literal
        ? null
        : call.getOperand(constantFirst ? 1 : 0);
  }

  public static @Nullable Restriction of(Expr condition, NormalizationContext session) {
    Expr term = findTerm(condition);
    ValueSet values = term == null ? null : computeValues(condition, term, session);
    return term == null || values == null || !DeterminismEvaluator.isDeterministic(term, session)
        ? null
        : new Restriction(term, values);
  }

  private static @Nullable ValueSet computeValues(
      Expr condition, Expr term, NormalizationContext session) {
    if (!(condition instanceof Call call)) {
      return null;
    }
    if (call.op().isComparison()) {
      int termIndex = call.getOperand(0) instanceof Literal ? 1 : 0;
      ComparableConstant constant = ComparableConstant.of(call.getOperand(1 - termIndex));
      return constant != null
              && constant.isComparableWith(term, call.op(), session.getSemantics())
              && session.getOrder().areEqual(call.getOperand(termIndex), term)
          ? ValueSet.fromComparison(termIndex == 0 ? call.op() : call.op().getCommuted(), constant)
          : null;
    }
    if (call.op() != Op.AND && call.op() != Op.OR && call.op() != Op.NOT) {
      return null;
    }
    session.consumeSteps(call.operands().size());
    List<ValueSet> operandSets = new ArrayList<>();
    for (Expr operand : call.operands()) {
      ValueSet operandSet = computeValues(operand, term, session);
      if (operandSet == null) {
        return null;
      }
      operandSets.add(operandSet);
    }
    return switch (call.op()) {
      case NOT -> operandSets.getFirst().complement();
      case AND -> ValueSet.intersection(operandSets);
      default -> ValueSet.union(operandSets);
    };
  }
}
