package dev.relmatch.sql.canonical.rule.join;

import com.google.common.collect.Lists;
import dev.relmatch.sql.canonical.metadata.EquivalenceClasses;
import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralHasher;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Ranks the sources of a block independently of their order in the query. Ties are broken by color
 * refinement; sources still tied in a stable partition are most likely symmetric, and the first is
 * individualized.
 */
final class SourceRanking {
  private static final long MARKER_COLOR = -1;

  private final Select select;
  private final NormalizationContext session;

  SourceRanking(Select select, NormalizationContext session) {
    this.select = select;
    this.session = session;
  }

  List<Source> rankSources() {
    List<List<Source>> cells = partitionByRank(select.sources(), this::computeInitialRank);
    if (cells.size() < select.sources().size()) {
      cells = refinePartition(cells);
    }
    List<Source> ranked = new ArrayList<>();
    cells.forEach(ranked::addAll);
    return ranked;
  }

  private long computeInitialRank(Source source) {
    long tableIndex =
        source.plan() instanceof Scan scan
            ? session.getOrder().getTableIndex(scan.table())
            : Integer.MAX_VALUE;
    return source.join() == Join.INNER ? tableIndex : tableIndex + (1L << Integer.SIZE);
  }

  private List<List<Source>> refinePartition(List<List<Source>> initial) {
    List<Expr> columnEqualities = new ArrayList<>();
    List<Expr> filters = new ArrayList<>();
    for (Expr conjunct : select.where()) {
      boolean isColumnEquality =
          Exprs.isCallOf(conjunct, Op.EQ)
              && Exprs.getChildren(conjunct).stream().allMatch(ColumnRef.class::isInstance);
      (isColumnEquality ? columnEqualities : filters).add(conjunct);
    }
    EquivalenceClasses classes = new EquivalenceClasses(columnEqualities, session);
    StructuralHasher hasher = new StructuralHasher(session.getOrder(), classes);
    List<Expr> hashedExprs =
        PlanTrees.concat(
            filters, Lists.transform(classes.getClasses(), members -> members.getFirst()));
    Map<Integer, Long> planHashes = new HashMap<>();
    select
        .sources()
        .forEach(source ->
            planHashes.put(
                source.id(), new StructuralHasher(session.getOrder()).computeHash(source.plan())));
    List<List<Source>> cells = initial;
    while (cells.size() < select.sources().size()) {
      for (int index = 0; index < cells.size(); index++) {
        for (Source source : cells.get(index)) {
          hasher.setColor(source.id(), index + 1L);
        }
      }
      List<List<Source>> refined = new ArrayList<>();
      for (int index = 0; index < cells.size(); index++) {
        long color = index + 1L;
        List<Source> cell = cells.get(index);
        refined.addAll(
            cell.size() == 1
                ? List.of(cell)
                : partitionByRank(
                    cell,
                    source ->
                        planHashes.getOrDefault(source.id(), 0L)
                            + computeSignature(source, color, hashedExprs, hasher)));
      }
      cells = refined.size() > cells.size() ? refined : individualizeSource(cells);
    }
    return cells;
  }

  /**
   * Hashes the block with {@code source} marked. Group keys are excluded, as they depend on the
   * source order.
   */
  private long computeSignature(
      Source source, long color, List<Expr> hashedExprs, StructuralHasher hasher) {
    session.consumeSteps(1 + hashedExprs.size() / 4);
    hasher.setColor(source.id(), MARKER_COLOR);
    long hash = hasher.hashUnordered(hashedExprs);
    for (Source other : select.sources()) {
      hash +=
          other.on().isEmpty()
              ? 0
              : StructuralHasher.combineHashes(
                  hasher.computeHash(other.getColumnRef(0)), hasher.hashUnordered(other.on()));
    }
    hash =
        StructuralHasher.combineHashes(hash, hasher.hashUnordered(select.outputs()))
            + hasher.hashUnordered(select.having());
    hash = hasher.hashOrdered(hash, QueryBlocks.getSortExprs(select));
    hasher.setColor(source.id(), color);
    return hash;
  }

  private static List<List<Source>> individualizeSource(List<List<Source>> cells) {
    List<List<Source>> refined = new ArrayList<>(cells);
    int index = 0;
    while (cells.get(index).size() == 1) {
      index++;
    }
    List<Source> cell = cells.get(index);
    refined.set(index, cell.subList(1, cell.size()));
    refined.add(index, cell.subList(0, 1));
    return refined;
  }

  private static List<List<Source>> partitionByRank(
      List<Source> sources, Function<Source, Long> rank) {
    Map<Long, List<Source>> cells = new TreeMap<>();
    for (Source source : sources) {
      cells.computeIfAbsent(rank.apply(source), _ -> new ArrayList<>()).add(source);
    }
    return new ArrayList<>(cells.values());
  }
}
