package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Scalar;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plan.SetOperation.Kind;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the values that a term can take when it is not NULL. */
public final class DomainAnalyzer {
  private DomainAnalyzer() {}

  /** Whether every value of the term lies in the set. */
  public static boolean isContainedIn(Expr term, ValueSet set, PredicateContext facts) {
    List<ValueSet> valueSets = collectAssumedSets(term, facts);
    int assumedCount = valueSets.size();
    valueSets.add(set.complement());
    if (assumedCount > 0 && ValueSet.intersection(valueSets).isEmpty(term.type())) {
      return true;
    }
    int mark = facts.getSession().markConstraints();
    for (Expr equalTerm : facts.getEquivalenceClasses().getMembers(term)) {
      ValueSet domain = of(equalTerm, facts);
      if (domain != null) {
        valueSets.add(domain);
      }
    }
    if (ValueSet.intersection(valueSets).isEmpty(term.type())) {
      return true;
    }
    facts.getSession().resetConstraints(mark);
    return false;
  }

  private static List<ValueSet> collectAssumedSets(Expr term, PredicateContext facts) {
    List<ValueSet> valueSets = new ArrayList<>();
    for (Expr conjunct : facts.getAssumptions()) {
      Expr restricted = Restriction.findTerm(conjunct);
      if (restricted != null && facts.areEqual(restricted, term)) {
        Restriction restriction = Restriction.of(conjunct, facts.getSession());
        if (restriction != null) {
          valueSets.add(restriction.values());
        }
      }
    }
    return valueSets;
  }

  /**
   * Returns the domain implied by the definition of {@code term}, ignoring assumptions; null if
   * unrestricted.
   */
  public static @Nullable ValueSet of(Expr term, PredicateContext facts) {
    return switch (term) {
      case Aggregate call when FunctionProperties.isCount(call) -> {
        boolean positive =
            facts.isGroupNonEmpty()
                && PlanTrees.isInteger(call.filter(), 1)
                && Nullability.areAllNonNull(call.operands(), facts.getGroupRowFacts());
        yield ValueSet.fromComparison(Op.GE, ComparableConstant.of(positive ? 1 : 0));
      }
      case ColumnRef column -> {
        Source source = facts.findSource(column.source());
        yield source == null ? null : of(source.plan(), column.index(), facts.getSession());
      }
      case Scalar scalar -> of(scalar.plan(), 0, facts.getSession());
      case Expr.Literal literal -> {
        ComparableConstant point = ComparableConstant.of(literal);
        yield point == null || point.number() == null
            ? null
            : ValueSet.fromComparison(Op.EQ, point);
      }
      case Aggregate _,
          Expr.Call _,
          Expr.Window _,
          Expr.Exists _,
          Expr.Some _,
          Expr.Lambda _,
          Expr.LambdaParameter _ ->
          null;
    };
  }

  private static @Nullable ValueSet of(Plan plan, int column, NormalizationContext session) {
    List<ValueSet> valueSets = new ArrayList<>();
    switch (plan) {
      case Scan scan -> {
        for (Expr check : session.getChecks(scan.table())) {
          if (Restriction.findTerm(check) instanceof ColumnRef checked
              && checked.index() == column) {
            Restriction restriction = Restriction.of(check, session);
            if (restriction != null) {
              session.recordConstraint(new Constraint.Check(scan.table(), check));
              valueSets.add(restriction.values());
            }
          }
        }
      }
      case Select select when !QueryBlocks.hasGroupingSets(select) -> {
        Expr output = select.outputs().get(column);
        PredicateContext facts =
            PredicateContext.createEmpty(session)
                .deriveResultFacts(select, session.getRowFacts(select))
                .withAssumptions(select.having());
        valueSets.addAll(collectAssumedSets(output, facts));
        ValueSet outputDomain = of(output, facts);
        if (outputDomain != null) {
          valueSets.add(outputDomain);
        }
      }
      case SetOperation set -> {
        for (Plan input : set.kind() == Kind.UNION ? set.inputs() : set.inputs().subList(0, 1)) {
          ValueSet inputDomain = of(input, column, session);
          if (inputDomain == null) {
            return null;
          }
          valueSets.add(inputDomain);
        }
        return ValueSet.union(valueSets);
      }
      case Select _,
          Plan.Recursion _,
          Plan.RecursionRef _,
          Plan.Shared _,
          Plan.TableFunction _ -> {}
    }
    return valueSets.isEmpty() ? null : ValueSet.intersection(valueSets);
  }
}
