package dev.relmatch.sql.canonical;

import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.PredicateContext;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.canonical.rule.RequiredSemantics;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Some;
import dev.relmatch.sql.plan.Expr.Subquery;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Applies expression rules bottom-up and derives the predicates that hold at each node. */
final class ExprRewriter {
  /** Above this many operands, each is simplified without regard to the others. */
  private static final int MAX_ASSUMED_OPERANDS = 48;

  private final List<ExprRule> rules;
  private final NormalizationContext session;
  private final RuleTrace trace;
  private final BiFunction<Plan, PlanRuleContext, Select> subqueryRewriter;

  ExprRewriter(
      List<ExprRule> rules,
      NormalizationContext session,
      RuleTrace trace,
      BiFunction<Plan, PlanRuleContext, Select> subqueryRewriter) {
    this.rules = rules;
    this.session = session;
    this.trace = trace;
    this.subqueryRewriter = subqueryRewriter;
  }

  /** The conjuncts of a WHERE, ON or HAVING. */
  List<Expr> rewriteFilter(List<Expr> conjuncts, PredicateContext facts) {
    return conjuncts.isEmpty()
        ? conjuncts
        : splitConjuncts(
            rewriteExpr(Exprs.createAnd(conjuncts), new ExprRuleContext(facts, true), facts),
            conjuncts);
  }

  private List<Expr> splitConjuncts(Expr condition, List<Expr> before) {
    List<Expr> after =
        PlanTrees.isInteger(condition, 1) ? List.of() : Exprs.splitConjuncts(condition);
    if (PlanTrees.isNull(condition)) {
      trace.recordChange();
      return List.of(Literal.FALSE);
    }
    if (after.size() != before.size()) {
      trace.recordChange();
    }
    return after;
  }

  /**
   * {@code blockFacts} holds on every row of the block; a window function may assume nothing else.
   */
  Expr rewriteExpr(Expr original, ExprRuleContext outerContext, PredicateContext blockFacts) {
    ExprRuleContext context;
    switch (original) {
      case Literal _, ColumnRef _, Expr.LambdaParameter _ -> {
        return original;
      }
      case Expr.Lambda lambda -> {
        return session.isForProof() ? rewriteLambda(lambda) : lambda;
      }
      case Window _ -> context = new ExprRuleContext(blockFacts, false);
      case Call _, Aggregate _, Subquery _ -> context = outerContext;
    }
    session.consumeSteps(1);
    int initialChangeCount = trace.getChangeCount();
    Expr rebuilt = rewriteChildren(original, context, blockFacts);
    Expr expr = trace.getChangeCount() == initialChangeCount ? original : rebuilt;
    for (ExprRule rule : rules) {
      int mark = session.markConstraints();
      Expr replacement = rule.apply(expr, context);
      if (replacement != null && !preservesType(expr, replacement)) {
        replacement = null;
      }
      if (trace.recordAttempt(rule, replacement, mark) && replacement != null) {
        return rewriteExpr(replacement, outerContext, blockFacts);
      }
    }
    return expr;
  }

  /** Assumes nothing in the body, since an outer predicate may name another lambda's parameter. */
  private Expr rewriteLambda(Expr.Lambda lambda) {
    PredicateContext noFacts = PredicateContext.createEmpty(session);
    return new Expr.Lambda(
        lambda.parameterCount(),
        rewriteExpr(lambda.body(), new ExprRuleContext(noFacts, false), noFacts));
  }

  // Where types are static, COALESCE(1, 0.5) is no integer although its first operand is.
  private boolean preservesType(Expr before, Expr after) {
    return before.type().hasSameFamily(after.type())
        || PlanTrees.isNull(after)
        || session.getSemantics().isDynamicallyTyped()
        || before.type().isAny()
        || (before.type().isIntegral() && after.type().isIntegral());
  }

  private Expr rewriteChildren(Expr expr, ExprRuleContext context, PredicateContext blockFacts) {
    return switch (expr) {
      case Literal _, ColumnRef _, Expr.Lambda _, Expr.LambdaParameter _ -> expr;
      case Call call -> call.withOperands(rewriteOperands(call, context, blockFacts), call.type());
      case Aggregate call -> {
        PredicateContext rowFacts = context.facts().getGroupRowFacts();
        Expr filter = rewriteExpr(call.filter(), new ExprRuleContext(rowFacts, true), rowFacts);
        ExprRuleContext childContext =
            new ExprRuleContext(rowFacts.withAssumptions(Exprs.splitConjuncts(filter)), false);
        Expr unfiltered =
            Exprs.mapChildren(
                QueryBlocks.withFilter(call, Literal.TRUE),
                child -> rewriteExpr(child, childContext, rowFacts));
        yield QueryBlocks.withFilter((Aggregate) unfiltered, filter);
      }
      case Window _ -> rewriteValueChildren(expr, context, blockFacts);
      case Subquery subquery -> {
        Expr mapped = rewriteValueChildren(expr, context, blockFacts);
        RequiredSemantics requiredSemantics =
            switch (subquery) {
              case Exists _ -> RequiredSemantics.EXISTENCE;
              case Some _ -> RequiredSemantics.SET;
              case Expr.Scalar _ -> RequiredSemantics.SEQUENCE;
            };
        PlanRuleContext planContext =
            new PlanRuleContext(context.facts(), requiredSemantics, subquery instanceof Some);
        yield Exprs.withPlan(
            (Subquery) mapped, subqueryRewriter.apply(subquery.plan(), planContext));
      }
    };
  }

  private Expr rewriteValueChildren(
      Expr expr, ExprRuleContext context, PredicateContext blockFacts) {
    ExprRuleContext childContext = new ExprRuleContext(context.facts(), false);
    return Exprs.mapChildren(expr, child -> rewriteExpr(child, childContext, blockFacts));
  }

  /** Rewrites each operand under the assumptions implied by the current form of its siblings. */
  private List<Expr> rewriteOperands(
      Call call, ExprRuleContext context, PredicateContext blockFacts) {
    List<Expr> operands = new ArrayList<>(call.operands());
    PredicateContext facts = context.facts();
    boolean assumesSiblings = operands.size() <= MAX_ASSUMED_OPERANDS;
    for (int index = operands.size() - 1; index >= 0; index--) {
      ExprRuleContext childContext =
          switch (call.op()) {
            case AND ->
                context.inFilter() && assumesSiblings
                    ? new ExprRuleContext(
                        facts.withAssumptions(PlanTrees.withoutElement(operands, index)), true)
                    : context;
            case OR ->
                assumesSiblings
                    ? new ExprRuleContext(
                        facts.withAssumptions(collectNonNullAssumptions(operands, index)),
                        context.inFilter())
                    : context;
            case CASE -> createCaseOperandContext(operands, index, context);
            case IS -> new ExprRuleContext(facts, index == 0 && isTruthTest(call));
            default -> context.inFilter() ? new ExprRuleContext(facts, false) : context;
          };
      operands.set(index, rewriteExpr(operands.get(index), childContext, blockFacts));
    }
    return operands;
  }

  private static List<Expr> collectNonNullAssumptions(List<Expr> alternatives, int index) {
    List<Expr> assumptions = new ArrayList<>();
    for (int otherIndex = 0; otherIndex < alternatives.size(); otherIndex++) {
      if (otherIndex != index && Exprs.isCallOf(alternatives.get(otherIndex), Op.IS_NULL)) {
        assumptions.add(Exprs.createNot(alternatives.get(otherIndex)));
      }
    }
    return assumptions;
  }

  private static ExprRuleContext createCaseOperandContext(
      List<Expr> operands, int index, ExprRuleContext context) {
    List<Expr> assumptions = new ArrayList<>();
    for (int conditionIndex = 0;
        conditionIndex + 1 < Math.min(index, MAX_ASSUMED_OPERANDS);
        conditionIndex += 2) {
      if (Exprs.isCallOf(operands.get(conditionIndex), Op.IS_NULL)) {
        assumptions.add(Exprs.createNot(operands.get(conditionIndex)));
      }
    }
    if (index % 2 == 1) {
      assumptions.add(operands.get(index - 1));
    }
    boolean isCondition = index % 2 == 0 && index < operands.size() - 1;
    return new ExprRuleContext(
        context.facts().withAssumptions(assumptions), isCondition || context.inFilter());
  }

  private static boolean isTruthTest(Call isCall) {
    return isCall.getOperand(0).type().isBoolean() && PlanTrees.isInteger(isCall.getOperand(1), 1);
  }
}
