package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Searches for a mapping from {@code sources} to {@code targets} that preserves a list of
 * conditions.
 */
public final class Homomorphism {
  private static final int MAX_STEPS = 200;

  private final List<Source> sources;
  private final List<Source> targets;
  private final List<ColumnRef> fixedColumns;
  private final PredicateContext facts;
  private final List<List<Expr>> conditionsByDepth = new ArrayList<>();
  private final Map<Integer, Integer> targetIdBySourceId = new HashMap<>();
  private int stepCount;

  private Homomorphism(
      List<Source> sources,
      List<Expr> conditions,
      List<ColumnRef> fixedColumns,
      List<Source> targets,
      PredicateContext facts) {
    this.fixedColumns = fixedColumns;
    this.sources = sources;
    this.targets = targets;
    this.facts = facts;
    facts.getSession().consumeSteps(sources.size() * conditions.size() / 4);
    sources.forEach(_ -> conditionsByDepth.add(new ArrayList<>()));
    for (Expr condition : conditions) {
      int lastIndex = sources.size() - 1;
      while (lastIndex > 0 && !PlanTrees.referencesSource(condition, sources.get(lastIndex).id())) {
        lastIndex--;
      }
      conditionsByDepth.get(lastIndex).add(condition);
    }
  }

  /**
   * A map from the columns of the sources to those of targets with the same plans, under which the
   * facts imply every condition and each fixed column keeps its value; null if none is found.
   */
  public static @Nullable Function<ColumnRef, Expr> findMapping(
      List<Source> sources,
      List<Expr> conditions,
      List<ColumnRef> fixedColumns,
      List<Source> targets,
      PredicateContext facts) {
    Homomorphism search = new Homomorphism(sources, conditions, fixedColumns, targets, facts);
    return search.extendMapping(0) ? search::mapColumn : null;
  }

  private Expr mapColumn(ColumnRef column) {
    Integer target = targetIdBySourceId.get(column.source());
    return target == null ? column : new ColumnRef(target, column.index(), column.type());
  }

  private boolean extendMapping(int depth) {
    if (depth == sources.size()) {
      return true;
    }
    Source source = sources.get(depth);
    facts.getSession().consumeSteps(targets.size() / 4);
    for (Source target : targets) {
      int mark = facts.getSession().markConstraints();
      if (facts.getSession().getOrder().areEqual(source.plan(), target.plan())
          && DeterminismEvaluator.isDeterministic(source.plan(), facts.getSession())
          && ++stepCount < MAX_STEPS) {
        targetIdBySourceId.put(source.id(), target.id());
        if (preservesFixedColumns(source, target)
            && conditionsByDepth.get(depth).stream().allMatch(this::isImplied)
            && extendMapping(depth + 1)) {
          return true;
        }
      }
      facts.getSession().resetConstraints(mark);
    }
    return false;
  }

  private boolean preservesFixedColumns(Source source, Source target) {
    for (ColumnRef column : source.id() == target.id() ? List.<ColumnRef>of() : fixedColumns) {
      if (column.source() == source.id()
          && !(facts.areEqual(column, mapColumn(column))
              && facts.hasUniqueRepresentation(column))) {
        return false;
      }
    }
    return true;
  }

  private boolean isImplied(Expr condition) {
    if (condition instanceof Call call
        && call.op() == Op.EQ
        && call.getOperand(0) instanceof ColumnRef left
        && call.getOperand(1) instanceof ColumnRef right) {
      return facts.areEqual(mapColumn(left), mapColumn(right)) && facts.isNonNull(mapColumn(left));
    }
    return facts.impliesCondition(PlanTrees.replaceColumns(condition, this::mapColumn));
  }
}
