package dev.relmatch.sql.canonical.metadata;

import com.google.common.collect.Lists;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Subquery;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Hashes of plans and expressions that depend neither on source ids and names, nor on the order of
 * sources, conjuncts and commutative operands. They only guide choices; no proof rests on one.
 */
public final class StructuralHasher {
  private final StructuralOrder order;
  private final Map<Integer, Long> colorBySourceId = new HashMap<>();

  private final Map<Plan.Shared, Long> sharedHashes = new HashMap<>();
  private final @Nullable EquivalenceClasses equalities;

  public StructuralHasher(StructuralOrder order) {
    this(order, null);
  }

  /**
   * Columns in one class of {@code equalities}, which must contain only columns, get the same hash.
   */
  public StructuralHasher(StructuralOrder order, @Nullable EquivalenceClasses equalities) {
    this.order = order;
    this.equalities = equalities;
  }

  /** Sets the {@code color} from which the columns of {@code source} are hashed. */
  public void setColor(int source, long color) {
    colorBySourceId.put(source, color);
  }

  public static long combineHashes(long first, long second) {
    long hash = (first * 0x9E3779B97F4A7C15L + second + 1) * 0xBF58476D1CE4E5B9L;
    return hash ^ (hash >>> 29);
  }

  public long computeHash(Expr expr) {
    return switch (expr) {
      case ColumnRef column -> {
        long hash = 0;
        for (Expr equalTerm : equalities == null ? List.of(expr) : equalities.getMembers(column)) {
          ColumnRef member = (ColumnRef) equalTerm;
          hash += combineHashes(colorBySourceId.getOrDefault(member.source(), 0L), member.index());
        }
        yield hash;
      }
      case Literal literal -> combineHashes(1, Objects.hashCode(literal.value()));
      case Call call ->
          switch (call.op()) {
            case AND, OR, EQ, NE, IS, ADD, MULTIPLY ->
                combineHashes(call.op().name().hashCode(), hashUnordered(call.operands()));
            case GT, GE ->
                hashOrdered(
                    call.op().getCommuted().name().hashCode(), Lists.reverse(call.operands()));
            default ->
                hashOrdered(
                    call.op().name().hashCode() + 31L * call.name().hashCode(), call.operands());
          };
      case Subquery subquery ->
          combineHashes(
              hashOrdered(
                  StructuralOrder.encodeAttributes(expr).hashCode(), Exprs.getChildren(expr)),
              computeHash(subquery.plan()));
      case Expr.Aggregate _, Expr.Window _, Expr.Lambda _, Expr.LambdaParameter _ ->
          hashOrdered(StructuralOrder.encodeAttributes(expr).hashCode(), Exprs.getChildren(expr));
    };
  }

  public long computeHash(Plan plan) {
    if (plan instanceof Scan scan) {
      return combineHashes(2, order.getTableIndex(scan.table()));
    }
    if (plan instanceof Plan.Shared shared) {
      if (!sharedHashes.containsKey(shared)) {
        sharedHashes.put(shared, computeHash(shared.definition()));
      }
      return sharedHashes.get(shared);
    }
    long hash = 0;
    if (plan instanceof Select select) {
      hash =
          colorSources(select)
              + combineHashes(3, hashUnordered(select.where()))
              + combineHashes(4, hashUnordered(QueryBlocks.getGroupKeys(select)));
      return hashOrdered(
          hash + combineHashes(5, hashUnordered(select.outputs())) + hashUnordered(select.having()),
          QueryBlocks.getSortExprs(select));
    }
    for (Plan input : Plans.getInputs(plan)) {
      hash += computeHash(input);
    }
    return hashOrdered(
        combineHashes(hash, StructuralOrder.encodeAttributes(plan).hashCode()),
        Plans.getExprs(plan));
  }

  /** Colors each source of {@code select} by its plan and returns their combined hash. */
  public long colorSources(Select select) {
    long hash = 0;
    for (Source source : select.sources()) {
      long color = combineHashes(computeHash(source.plan()), source.join().name().hashCode());
      setColor(source.id(), color);
      hash += combineHashes(color, hashUnordered(source.on()));
    }
    return hash;
  }

  public long hashUnordered(List<Expr> exprs) {
    long hash = 0;
    for (Expr expr : exprs) {
      hash += combineHashes(computeHash(expr), 0);
    }
    return hash;
  }

  public long hashOrdered(long seed, List<Expr> exprs) {
    long hash = seed;
    for (Expr expr : exprs) {
      hash = combineHashes(hash, computeHash(expr));
    }
    return hash;
  }
}
