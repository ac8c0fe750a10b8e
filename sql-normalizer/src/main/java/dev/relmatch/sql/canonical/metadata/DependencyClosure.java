package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Subquery;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The closure of some expressions under a block's functional dependencies: what two of its rows
 * must share if they agree on those expressions, NULL agreeing with NULL.
 */
public final class DependencyClosure {
  private final List<Source> sources;
  private final PredicateContext facts;
  private final Set<Expr> determinedExprs;
  private final Set<Integer> determinedSourceIds = new HashSet<>();

  private DependencyClosure(List<Source> sources, PredicateContext facts) {
    this.sources = sources;
    this.facts = facts;
    this.determinedExprs = new TreeSet<>(facts.getSession().getOrder());
  }

  /**
   * Computes the closure of {@code determinants}. Columns outside {@code sources} count as
   * constant.
   */
  public static DependencyClosure of(
      List<Expr> determinants, List<Source> sources, PredicateContext facts) {
    DependencyClosure closure = new DependencyClosure(sources, facts);
    for (Expr expr : determinants) {
      closure.addExpr(expr);
    }
    for (Expr assumed : facts.getAssumptions()) {
      Expr alwaysNull = Logic.getIsNullOperand(assumed);
      if (alwaysNull != null) {
        closure.addExpr(alwaysNull);
      }
    }
    closure.computeClosure();
    return closure;
  }

  private void addExpr(Expr expr) {
    if (DeterminismEvaluator.isDeterministic(expr, facts.getSession())
        || !PlanTrees.hasSubquery(expr)) {
      determinedExprs.add(expr);
      Expr original = UniqueKeys.unwrapLosslessCoercion(expr, facts);
      if (original != null) {
        determinedExprs.add(original);
      }
    }
  }

  private void computeClosure() {
    int previousSize = -1;
    while (previousSize < determinedExprs.size() + determinedSourceIds.size()) {
      previousSize = determinedExprs.size() + determinedSourceIds.size();
      facts.getSession().consumeSteps(sources.size() + facts.getAssumptions().size());
      for (List<Expr> members : facts.getEquivalenceClasses().getClasses()) {
        if (!determinedExprs.containsAll(members)
            && members.stream().anyMatch(this::determinesValue)) {
          members.forEach(this::addExpr);
        }
      }
      for (Source source : sources) {
        int mark = facts.getSession().markConstraints();
        if (!determinedSourceIds.contains(source.id()) && isRowDetermined(source)) {
          determinedSourceIds.add(source.id());
        } else {
          facts.getSession().resetConstraints(mark);
        }
      }
    }
  }

  private boolean isRowDetermined(Source source) {
    for (ColumnRef lateral : facts.getSession().getFreeColumns(source.plan())) {
      if (!determinesExactValue(lateral)) {
        return false;
      }
    }
    if (!facts.isNullExtended(source.id())) {
      return UniqueKeys.isUniqueOn(source, this::determinesValue, facts);
    }
    PredicateContext matchedFacts = facts.withMatchedSource(source);
    if (UniqueKeys.isUniqueOn(
            source,
            column -> determinesValue(column) && matchedFacts.isNonNull(column),
            matchedFacts)
        && (source.plan() instanceof Scan || hasNonNullColumn(source, matchedFacts))) {
      return true;
    }
    return source.join() == Join.LEFT && isRowDeterminedByJoin(source);
  }

  // A determined non-NULL column distinguishes a matched row from a null-extended one.
  private boolean hasNonNullColumn(Source source, PredicateContext matchedFacts) {
    return QueryBlocks.getColumns(source).stream()
        .anyMatch(column -> determinesValue(column) && matchedFacts.isNonNull(column));
  }

  private boolean isRowDeterminedByJoin(Source source) {
    for (Source other : sources) {
      if (other.join() == Join.FULL) {
        return false;
      }
    }
    for (Expr condition : source.on()) {
      for (ColumnRef column : PlanTrees.findFreeColumns(condition)) {
        if (column.source() != source.id() && !determinesExactValue(column)) {
          return false;
        }
      }
    }
    return UniqueKeys.matchesAtMostOnce(
            source, PredicateContext.createEmpty(facts.getSession()).enterScope(sources))
        && DeterminismEvaluator.isDeterministic(Exprs.createAnd(source.on()), facts.getSession());
  }

  /** Whether the value of {@code expr} is determined up to numeric equality (1 = 1.0). */
  public boolean determinesValue(Expr expr) {
    return switch (expr) {
      case Literal _, Expr.LambdaParameter _ -> true;
      case Expr _ when determinedExprs.contains(expr) -> true;
      case ColumnRef column -> determinesRow(column.source());
      case Call call -> {
        boolean comparesOnly = comparesOperands(call);
        for (Expr operand : call.operands()) {
          if (!(comparesOnly ? determinesValue(operand) : determinesExactValue(operand))) {
            yield false;
          }
        }
        yield true;
      }
      case Subquery _ ->
          !PlanTrees.hasAggregateOrWindow(expr)
              && PlanTrees.findFreeColumns(expr).stream().allMatch(this::determinesExactValue)
              && DeterminismEvaluator.isDeterministic(expr, facts.getSession());
      case Expr.Lambda lambda -> determinesExactValue(lambda.body());
      case Aggregate _, Expr.Window _ -> false;
    };
  }

  /**
   * Whether the result of {@code call} is unchanged when an operand is replaced by an equal value.
   */
  public static boolean comparesOperands(Call call) {
    return call.op().isComparison()
        || call.op() == Op.IS
        || call.op() == Op.IS_NULL
        || (call.op() == Op.COERCE && call.name().equals("numeric"));
  }

  private boolean determinesExactValue(Expr expr) {
    return switch (expr) {
      case Literal _, Expr.LambdaParameter _ -> true;
      case Expr _ when facts.hasUniqueRepresentation(expr) && determinedExprs.contains(expr) ->
          true;
      case ColumnRef column -> determinesRow(column.source());
      case Call call ->
          call.operands().stream().allMatch(this::determinesExactValue)
              || (facts.hasUniqueRepresentation(call) && determinesValue(call));
      case Expr.Lambda lambda -> determinesExactValue(lambda.body());
      case Aggregate _, Expr.Window _, Subquery _ ->
          !determinedExprs.contains(expr) && determinesValue(expr);
    };
  }

  public boolean determinesAll(List<Expr> exprs) {
    for (Expr expr : exprs) {
      if (!determinesValue(expr)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the row of source {@code id} is uniquely determined. */
  public boolean determinesRow(int id) {
    for (Source source : sources) {
      if (source.id() == id) {
        return determinedSourceIds.contains(id);
      }
    }
    return true;
  }

  /** Whether at most one joined row is left. */
  public boolean determinesAllRows() {
    return determinedSourceIds.size() == sources.size();
  }

  /** Whether {@code expr} has no bare column, given that this is the closure of the group keys. */
  public boolean isGroupInvariant(Expr expr) {
    return switch (expr) {
      case Aggregate _, Literal _, Expr.LambdaParameter _ -> true;
      case Expr _ when determinesValue(expr) -> true;
      case ColumnRef _ -> false;
      case Subquery subquery
          when !PlanTrees.findFreeColumns(subquery.plan()).stream()
              .allMatch(this::determinesValue) ->
          false;
      case Call _, Expr.Window _, Subquery _, Expr.Lambda _ ->
          Exprs.getChildren(expr).stream().allMatch(this::isGroupInvariant);
    };
  }
}
