package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plans;
import java.util.List;

/** Decides, where it can, whether the facts make a condition true. */
public final class Implication {
  /** Maximum number of disjuncts that one case analysis examines. */
  private static final int MAX_CASES = 200;

  private int caseCount;

  private Implication() {}

  /** Whether {@code facts} imply {@code condition}, without case analysis. */
  static boolean isImplied(Expr condition, PredicateContext facts) {
    if (condition instanceof Literal) {
      return PlanTrees.isInteger(condition, 1);
    }
    if (isAssumed(condition, facts)) {
      return true;
    }
    if (!(condition instanceof Call call)) {
      return false;
    }
    Expr nullTestOperand = Logic.getIsNullOperand(Logic.getNotOperand(call));
    if (nullTestOperand != null) {
      return facts.isNonNull(nullTestOperand);
    }
    Restriction restriction = Restriction.of(call, facts.getSession());
    if (restriction != null) {
      return DomainAnalyzer.isContainedIn(restriction.term(), restriction.values(), facts)
          && facts.isNonNull(restriction.term());
    }
    return switch (call.op()) {
      case AND -> call.operands().stream().allMatch(facts::impliesCondition);
      case OR -> call.operands().stream().anyMatch(facts::impliesCondition);
      case IS_NULL -> Nullability.isNull(call.getOperand(0), facts);
      case IS -> areEqual(call, facts);
      case EQ, LE, GE -> areEqual(call, facts) && facts.isNonNull(call.getOperand(0));
      default -> false;
    };
  }

  private static boolean areEqual(Call call, PredicateContext facts) {
    return facts.areEqual(call.getOperand(0), call.getOperand(1))
        && DeterminismEvaluator.isDeterministic(call, facts.getSession());
  }

  private static boolean isAssumed(Expr condition, PredicateContext facts) {
    for (Expr assumed : facts.getAssumptions()) {
      if (entailsCondition(assumed, condition, facts)) {
        return DeterminismEvaluator.isDeterministic(condition, facts.getSession());
      }
    }
    return false;
  }

  private static boolean entailsCondition(Expr premise, Expr conclusion, PredicateContext facts) {
    if (premise instanceof Call premiseCall && conclusion instanceof Call conclusionCall) {
      if (premiseCall.op().isComparison() && conclusionCall.op().isComparison()) {
        return (impliesOperator(premiseCall.op(), conclusionCall.op())
                && haveEqualOperands(premiseCall, conclusionCall, 0, facts))
            || (impliesOperator(premiseCall.op().getCommuted(), conclusionCall.op())
                && haveEqualOperands(premiseCall, conclusionCall, 1, facts));
      }
      if (premiseCall.op() == Op.OR && conclusionCall.op() == Op.OR) {
        for (Expr alternative : premiseCall.operands()) {
          if (conclusionCall.operands().stream()
              .noneMatch(
                  conclusionDisjunct -> entailsCondition(alternative, conclusionDisjunct, facts))) {
            return false;
          }
        }
        return true;
      }
    }
    return areCongruent(premise, conclusion, facts);
  }

  private static boolean impliesOperator(Op premise, Op conclusion) {
    return premise == conclusion
        || (conclusion == Op.NE && (premise == Op.LT || premise == Op.GT))
        || (conclusion == Op.LE && (premise == Op.LT || premise == Op.EQ))
        || (conclusion == Op.GE && (premise == Op.GT || premise == Op.EQ));
  }

  private static boolean haveEqualOperands(
      Call premise, Call conclusion, int firstIndex, PredicateContext facts) {
    return areEqual(premise.getOperand(firstIndex), conclusion.getOperand(0), facts)
        && areEqual(premise.getOperand(1 - firstIndex), conclusion.getOperand(1), facts);
  }

  /** Whether the two have equal values here, as 1 equals 1.0. */
  public static boolean areEqual(Expr left, Expr right, PredicateContext facts) {
    return facts.areEqual(left, right) || areCongruent(left, right, facts);
  }

  /**
   * Whether {@code left} and {@code right} are structurally equal after replacing interchangeable
   * columns by their representative.
   */
  public static boolean areCongruent(Expr left, Expr right, PredicateContext facts) {
    if (left.getClass() != right.getClass() || left instanceof Literal) {
      return facts.getSession().getOrder().areEqual(left, right);
    }
    if (left instanceof Call leftCall
        && right instanceof Call rightCall
        && leftCall.op() != rightCall.op()
        && !leftCall.op().isComparison()) {
      return false;
    }
    return facts
        .getSession()
        .getOrder()
        .areEqual(substituteRepresentatives(left, facts), substituteRepresentatives(right, facts));
  }

  private static Expr substituteRepresentatives(Expr expr, PredicateContext facts) {
    return Plans.rewrite(
        expr,
        plan -> plan,
        node -> {
          if (node instanceof ColumnRef) {
            for (Expr equalTerm : facts.getEquivalenceClasses().getMembers(node)) {
              if (equalTerm instanceof ColumnRef && facts.areInterchangeable(equalTerm, node)) {
                return equalTerm;
              }
            }
          }
          return facts.getSession().getOrder().sortOperands(node);
        });
  }

  /** Whether the condition is false or NULL here. */
  public static boolean isNeverTrue(Expr condition, PredicateContext facts) {
    if (Nullability.isNull(condition, facts) || facts.impliesCondition(Logic.negate(condition))) {
      return true;
    }
    Restriction restriction = Restriction.of(condition, facts.getSession());
    if (restriction != null) {
      return DomainAnalyzer.isContainedIn(
          restriction.term(), restriction.values().complement(), facts);
    }
    return condition instanceof Call call
        && (call.op() == Op.NE || call.op() == Op.LT || call.op() == Op.GT)
        && areEqual(call, facts);
  }

  /** Whether {@code condition} is implied, using case analysis on disjunctive assumptions. */
  public static boolean isImpliedByCases(Expr condition, PredicateContext facts) {
    return new Implication().proveByCases(condition, facts);
  }

  private boolean proveByCases(Expr condition, PredicateContext facts) {
    if (facts.impliesCondition(condition)) {
      return true;
    }
    List<Expr> assumed = facts.getAssumptions();
    List<ColumnRef> columns = PlanTrees.findFreeColumns(condition);
    for (int index = 0; index < assumed.size(); index++) {
      if (assumed.get(index) instanceof Call disjunction
          && disjunction.op() == Op.OR
          && sharesColumn(disjunction, columns, facts)) {
        for (Expr alternative : disjunction.operands()) {
          if (++caseCount > MAX_CASES
              || !proveByCases(condition, facts.narrowAssumption(index, alternative))) {
            return false;
          }
        }
        return true;
      }
    }
    return false;
  }

  private static boolean sharesColumn(Expr expr, List<ColumnRef> columns, PredicateContext facts) {
    for (ColumnRef column : PlanTrees.findFreeColumns(expr)) {
      for (ColumnRef other : columns) {
        if (facts.areEqual(column, other)) {
          return true;
        }
      }
    }
    return false;
  }
}
