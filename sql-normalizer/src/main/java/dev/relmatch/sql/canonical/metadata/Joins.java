package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Aggregate;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Source.Join;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.ForeignKey;
import dev.relmatch.sql.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Removes sources from blocks, and follows foreign keys. */
public final class Joins {
  private Joins() {}

  /**
   * Removes {@code source} and applies {@code replacement} to the columns; null if the resulting
   * FROM is ill-formed.
   */
  public static @Nullable Select removeSource(
      Select select, Source source, Function<ColumnRef, Expr> replacement) {
    List<Source> remainingSources = new ArrayList<>(select.sources());
    remainingSources.removeIf(other -> other.id() == source.id());
    Select removed = PlanTrees.replaceColumns(select.withSources(remainingSources), replacement);
    return isWellFormed(removed) ? removed : null;
  }

  /** Whether FROM starts with an inner source and no item refers to a later one. */
  public static boolean isWellFormed(Select select) {
    List<Source> sources = select.sources();
    for (int index = 0; index < sources.size(); index++) {
      if (PlanTrees.referencesAnySource(
          getReferencedColumns(sources.get(index)), sources.subList(index + 1, sources.size()))) {
        return false;
      }
    }
    return sources.isEmpty() || sources.getFirst().join() == Join.INNER;
  }

  /** The columns to which a source's plan and join condition refer. */
  public static List<ColumnRef> getReferencedColumns(Source source) {
    List<ColumnRef> columns = PlanTrees.findFreeColumns(source.plan());
    return source.on().isEmpty()
        ? columns
        : PlanTrees.concat(columns, PlanTrees.findFreeColumns(Exprs.createAnd(source.on())));
  }

  /** Whether the source is joined by WHERE alone, in a block without a full join. */
  public static boolean isCrossJoined(Source source, Select select) {
    return source.join() == Join.INNER
        && source.on().isEmpty()
        && !QueryBlocks.hasJoin(select, Join.FULL);
  }

  /**
   * A foreign key from a child source to a source that scans its parent table.
   *
   * @param childTerms the child's columns as a join compares them with {@code parentTerms}
   * @param values by parent key column index, the child expression with the identical value, if any
   */
  public record ForeignKeyReference(
      Constraint constraint,
      List<Expr> childTerms,
      List<Expr> parentTerms,
      Map<Integer, Expr> values) {
    /** The conditions that hold between a child without NULLs and its parent. */
    public List<Expr> buildEqualities() {
      List<Expr> equalities = new ArrayList<>();
      for (int index = 0; index < childTerms.size(); index++) {
        equalities.add(Logic.createEquals(childTerms.get(index), parentTerms.get(index)));
      }
      return equalities;
    }
  }

  /** The foreign keys that lead from any of the children to the parent's table. */
  public static List<ForeignKeyReference> findReferences(
      List<Source> children, Source parent, PredicateContext facts) {
    facts.getSession().consumeSteps(children.size() / 4);
    List<ForeignKeyReference> references = new ArrayList<>();
    if (parent.plan() instanceof Scan target) {
      for (Source child : children) {
        if (child.id() != parent.id() && child.plan() instanceof Scan scan) {
          for (ForeignKey key : scan.table().foreignKeys()) {
            if (key.guaranteed() && key.parent().equals(target.table().name())) {
              ForeignKeyReference reference =
                  resolveReference(child.id(), scan.table(), key, parent.id(), facts);
              if (reference != null) {
                references.add(reference);
              }
            }
          }
        }
      }
    }
    return references;
  }

  private static @Nullable ForeignKeyReference resolveReference(
      int child, Table table, ForeignKey key, int parent, PredicateContext facts) {
    Table target = facts.getSession().getParentTable(key);
    boolean dynamicTyping = facts.getSession().getSemantics().isDynamicallyTyped();
    List<Expr> childTerms = new ArrayList<>();
    List<Expr> parentTerms = new ArrayList<>();
    Map<Integer, Expr> values = new HashMap<>();
    for (int index = 0; index < key.columns().size(); index++) {
      int position = key.parentColumns().get(index);
      Column childColumn = table.columns().get(key.columns().get(index));
      Column parentColumn = target.columns().get(position);
      Expr term = UniqueKeys.createKeyTerm(child, table, key.columns().get(index));
      if (!childColumn.collation().equals(parentColumn.collation())) {
        return null;
      }
      if (dynamicTyping && childColumn.type().isText() && parentColumn.type().isInteger()) {
        term = new Call(Op.COERCE, "numeric", List.of(term), Type.INTEGER);
        values.put(position, term);
      } else if (childColumn.type().hasSameFamily(parentColumn.type())
          || (parentColumn.type().isInteger() && childColumn.type().isDecimal())) {
        boolean exact =
            childColumn.type().hasSameFamily(parentColumn.type())
                ? !childColumn.type().isDecimal() || dynamicTyping
                : dynamicTyping;
        if (exact && term instanceof ColumnRef && !childColumn.type().isAny()) {
          values.put(position, term);
        }
      } else if (!parentColumn.type().isInteger() || !childColumn.type().isReal()) {
        // The cast to the child's type may have changed the value.
        return null;
      }
      childTerms.add(term);
      parentTerms.add(UniqueKeys.createKeyTerm(parent, target, position));
    }
    return new ForeignKeyReference(
        new Constraint.References(table, key, target), childTerms, parentTerms, values);
  }

  /** The block with one source joined by WHERE. No full join may follow it. */
  public static Select makeInner(Select select, int index) {
    Source source = select.sources().get(index);
    return QueryBlocks.addFilter(select, source.on())
        .withSources(
            PlanTrees.withElement(
                select.sources(), index, Source.ofInner(source.id(), source.plan())));
  }

  /**
   * Gives each source of {@code select} the id of the source at the same index in {@code template}.
   */
  public static Select alignSourceIds(Select select, Select template) {
    Map<Integer, Integer> ids = new HashMap<>();
    List<Source> sources = new ArrayList<>();
    for (Source source : select.sources()) {
      int id = template.sources().get(sources.size()).id();
      ids.put(source.id(), id);
      sources.add(new Source(id, source.plan(), source.join(), source.on()));
    }
    return PlanTrees.replaceColumns(
        select.withSources(sources),
        column ->
            new ColumnRef(
                ids.getOrDefault(column.source(), column.source()), column.index(), column.type()));
  }

  /** Whether some row of the source meets the conditions wherever the facts hold. */
  public static boolean alwaysMatches(
      Source source, List<Expr> conditions, PredicateContext facts) {
    List<Source> matchedSources = facts.getMatchedSources();
    if (Homomorphism.findMapping(List.of(source), conditions, List.of(), matchedSources, facts)
        != null) {
      return true;
    }
    for (ForeignKeyReference reference : findReferences(matchedSources, source, facts)) {
      if (conditions.stream()
              .allMatch(
                  facts.withMatchedSource(source).withAssumptions(reference.buildEqualities())
                      ::impliesCondition)
          && Nullability.areAllNonNull(reference.childTerms(), facts)) {
        facts.getSession().recordConstraint(reference.constraint());
        return true;
      }
    }
    return false;
  }

  /**
   * Returns the first column of the left-joined {@code source} that is NULL only on null-extended
   * rows.
   */
  public static @Nullable Expr findMatchIndicator(Source source, PredicateContext joinedFacts) {
    PredicateContext matchedFacts =
        joinedFacts.withMatchedSource(source).withAssumptions(source.on());
    for (Expr column : QueryBlocks.getColumns(source)) {
      if (matchedFacts.isNonNull(column)) {
        return column;
      }
    }
    return null;
  }

  /** Whether {@code call} ignores rows in which {@code source} is null-extended. */
  public static boolean ignoresNullExtendedRows(Aggregate call, Source source) {
    Predicate<Expr> isNullExtended = node -> PlanTrees.isColumnOf(node, source);
    return FunctionProperties.isSimple(call)
        && (Logic.rejectsNulls(call.filter(), isNullExtended)
            || call.operands().stream()
                .anyMatch(operand -> Logic.propagatesNull(operand, isNullExtended)));
  }
}
