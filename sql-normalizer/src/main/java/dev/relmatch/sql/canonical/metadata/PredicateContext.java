package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import dev.relmatch.sql.schema.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sources in scope and the predicates that are true at one position in a query. */
public final class PredicateContext {
  /** A source in scope; {@code nullExtended} if an outer join may replace its row with NULLs. */
  private record Scope(Source source, boolean nullExtended, @Nullable Scope outer) {}

  private final NormalizationContext session;
  private final @Nullable Scope scope;
  private final List<Expr> assumptions;
  private final @Nullable PredicateContext groupRowFacts;
  private final boolean groupNonEmpty;
  private @Nullable EquivalenceClasses equalities;

  private PredicateContext(
      NormalizationContext session,
      @Nullable Scope scope,
      List<Expr> assumptions,
      @Nullable PredicateContext groupRowFacts,
      boolean groupNonEmpty) {
    this.session = session;
    this.scope = scope;
    this.assumptions = assumptions;
    this.groupRowFacts = groupRowFacts;
    this.groupNonEmpty = groupNonEmpty;
  }

  public static PredicateContext createEmpty(NormalizationContext session) {
    return new PredicateContext(session, null, List.of(), null, false);
  }

  /**
   * Returns the context of the joined rows of a nested block over {@code sources}, before its
   * WHERE.
   */
  public PredicateContext enterScope(List<Source> sources) {
    int lastFullJoinIndex = -1;
    for (int index = 0; index < sources.size(); index++) {
      lastFullJoinIndex = sources.get(index).join() == Join.FULL ? index : lastFullJoinIndex;
    }
    Scope inner = scope;
    for (int index = 0; index < sources.size(); index++) {
      Source source = sources.get(index);
      inner = new Scope(source, index <= lastFullJoinIndex || source.join() != Join.INNER, inner);
    }
    return new PredicateContext(session, inner, getRowLevelAssumptions(), null, false);
  }

  // The nested block may have aggregates structurally equal to those of the enclosing block.
  private List<Expr> getRowLevelAssumptions() {
    if (assumptions.isEmpty()) {
      return assumptions;
    }
    List<Expr> rowLevel = new ArrayList<>(assumptions);
    rowLevel.removeIf(PlanTrees::hasAggregateOrWindow);
    return rowLevel;
  }

  /** Returns the context of the rows that pass the WHERE of the nested block {@code select}. */
  public PredicateContext deriveRowFacts(Select select) {
    return enterScope(select.sources()).withAssumptions(select.where());
  }

  /**
   * Returns the context of the outputs, HAVING and ORDER BY of {@code select}, given its {@code
   * rowFacts}.
   */
  public PredicateContext deriveResultFacts(Select select, PredicateContext rowFacts) {
    if (select.grouping() == null) {
      return rowFacts;
    }
    if (!QueryBlocks.getGroupKeys(select).isEmpty()) {
      return new PredicateContext(session, rowFacts.scope, rowFacts.assumptions, rowFacts, true);
    }
    // Columns are NULL in an empty group, and so is a key that a grouping set omits.
    Scope nullExtendedScope = scope;
    for (Source source : select.sources()) {
      nullExtendedScope = new Scope(source, true, nullExtendedScope);
    }
    return new PredicateContext(
        session, nullExtendedScope, getRowLevelAssumptions(), rowFacts, false);
  }

  /** Returns this context restricted to rows in which {@code source} is not null-extended. */
  public PredicateContext withMatchedSource(Source source) {
    return new PredicateContext(
        session, new Scope(source, false, scope), assumptions, groupRowFacts, groupNonEmpty);
  }

  public PredicateContext withAssumptions(List<Expr> conjuncts) {
    if (conjuncts.isEmpty()) {
      return this;
    }
    List<Expr> combined = new ArrayList<>(assumptions);
    for (Expr conjunct : conjuncts) {
      if (Exprs.isCallOf(conjunct, Op.AND)) {
        combined.addAll(Exprs.flattenOperands(Op.AND, conjunct));
      } else {
        combined.add(conjunct);
      }
    }
    return new PredicateContext(session, scope, combined, groupRowFacts, groupNonEmpty);
  }

  /**
   * Returns this context with the assumption at {@code assumptionIndex} replaced by its disjunct
   * {@code alternative}.
   */
  PredicateContext narrowAssumption(int assumptionIndex, Expr alternative) {
    return new PredicateContext(
            session,
            scope,
            PlanTrees.withoutElement(assumptions, assumptionIndex),
            groupRowFacts,
            groupNonEmpty)
        .withAssumptions(List.of(alternative));
  }

  public NormalizationContext getSession() {
    return session;
  }

  public List<Expr> getAssumptions() {
    return assumptions;
  }

  /** Returns the context of the input rows of this context's aggregates. */
  public PredicateContext getGroupRowFacts() {
    return groupRowFacts == null ? createEmpty(session) : groupRowFacts;
  }

  public boolean isGroupNonEmpty() {
    return groupNonEmpty;
  }

  public @Nullable Source findSource(int id) {
    Scope sourceScope = findScope(id);
    return sourceScope == null ? null : sourceScope.source();
  }

  /** Returns the sources in scope that are never null-extended, innermost first. */
  public List<Source> getMatchedSources() {
    List<Source> sources = new ArrayList<>();
    for (Scope current = scope; current != null; current = current.outer()) {
      if (!current.nullExtended()) {
        sources.add(current.source());
      }
    }
    return sources;
  }

  public boolean isNullExtended(int id) {
    Scope sourceScope = findScope(id);
    return sourceScope == null || sourceScope.nullExtended();
  }

  private @Nullable Scope findScope(int id) {
    Scope current = scope;
    while (current != null && current.source().id() != id) {
      current = current.outer();
    }
    return current;
  }

  /** Returns the table column if {@code expr} is a direct reference to one, else null. */
  public @Nullable Column findBaseColumn(Expr expr) {
    if (expr instanceof ColumnRef column) {
      Source source = findSource(column.source());
      if (source != null && source.plan() instanceof Scan scan) {
        return scan.table().columns().get(column.index());
      }
    }
    return null;
  }

  public EquivalenceClasses getEquivalenceClasses() {
    if (equalities == null) {
      equalities = new EquivalenceClasses(assumptions, session);
    }
    return equalities;
  }

  /** Whether the two are equal or both NULL. They may still differ as 1 does from 1.0. */
  public boolean areEqual(Expr left, Expr right) {
    session.consumeSteps(1);
    return session
        .getOrder()
        .areEqual(
            getEquivalenceClasses().getMembers(left).getFirst(),
            getEquivalenceClasses().getMembers(right).getFirst());
  }

  /** Whether {@code left} and {@code right} are indistinguishable whenever they are equal. */
  public boolean areInterchangeable(Expr left, Expr right) {
    if (left.type().hasSameFamily(right.type()) && hasUniqueRepresentation(left)) {
      return hasUniqueRepresentation(right);
    }
    return isStoredNumber(left) && isStoredNumber(right);
  }

  /** Whether equal values of {@code expr} are identical. */
  public boolean hasUniqueRepresentation(Expr expr) {
    return switch (expr.type().family()) {
      case BOOLEAN, INTEGER, TEXT, DATE, BLOB -> !CollationKeys.isCollationKey(expr, this);
      case REAL -> session.getSemantics().isDynamicallyTyped();
      default -> isStoredNumber(expr);
    };
  }

  private boolean isStoredNumber(Expr expr) {
    Column column = findBaseColumn(expr);
    return column != null
        && session.getSemantics().isDynamicallyTyped()
        && (column.type().isDecimal() || column.type().isInteger());
  }

  public boolean isNonNull(Expr expr) {
    session.consumeSteps(1 + assumptions.size() / 4);
    int mark = session.markConstraints();
    if (Nullability.isNonNull(expr, this)) {
      return true;
    }
    session.resetConstraints(mark);
    return false;
  }

  /** Whether the condition is true here. */
  public boolean impliesCondition(Expr condition) {
    session.consumeSteps(1 + assumptions.size());
    int mark = session.markConstraints();
    if (Implication.isImplied(condition, this)) {
      return true;
    }
    session.resetConstraints(mark);
    return false;
  }
}
