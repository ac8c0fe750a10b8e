package dev.relmatch.sql.canonical;

import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.rule.RequiredSemantics;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Subquery;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Applies the rules to the subplans of a query that they cannot rewrite as a whole, because it has
 * an opaque call. Each subplan keeps its values and row order, and no opaque call moves.
 */
final class SubplanRewriter {
  private final Rules rules;
  private final NormalizationContext session;
  private final List<String> firedRules = new ArrayList<>();
  private final Map<Plan.Shared, Plan> rewrittenCtes = new HashMap<>();

  SubplanRewriter(Rules rules, NormalizationContext session) {
    this.rules = rules;
    this.session = session;
  }

  List<String> getFiredRules() {
    return firedRules;
  }

  Select rewriteChildren(Select select) {
    return Plans.map(select, this::rewritePlan, this::rewriteSubqueries);
  }

  private Expr rewriteSubqueries(Expr expr) {
    return Exprs.rewrite(
        expr,
        node ->
            node instanceof Subquery subquery
                ? Exprs.withPlan(subquery, rewritePlan(subquery.plan()))
                : node);
  }

  private Plan rewritePlan(Plan plan) {
    return switch (plan) {
      case Select select
          when !Prover.isOpaque(select) && PlanTrees.findFreeColumns(select).isEmpty() -> {
        Rewriter rewriter = new Rewriter(rules, session, select);
        Select rewritten = rewriter.rewriteQuery(RequiredSemantics.SEQUENCE, false);
        firedRules.addAll(rewriter.getFiredRules());
        yield rewritten;
      }
      case Select select -> rewriteChildren(select);
      case SetOperation set -> Plans.map(set, this::rewritePlan, expr -> expr);
      case Plan.Shared shared -> {
        Plan rewritten = rewrittenCtes.get(shared);
        if (rewritten == null) {
          rewritten = shared.withDefinition(rewritePlan(shared.definition()));
          rewrittenCtes.put(shared, rewritten);
        }
        yield rewritten;
      }
      case Plan.Scan _, Plan.Recursion _, Plan.RecursionRef _, Plan.TableFunction _ -> plan;
    };
  }
}
