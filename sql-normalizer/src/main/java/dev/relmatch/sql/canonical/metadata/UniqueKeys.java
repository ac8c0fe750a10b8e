package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.Scan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plan.SetOperation.Kind;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.ForeignKey;
import dev.relmatch.sql.schema.Key;
import dev.relmatch.sql.schema.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Uniqueness analysis. A key that the schema marks as uncertain is never used. */
public final class UniqueKeys {
  private UniqueKeys() {}

  /** The column as its table's keys compare it: under its collation, if it has one. */
  public static Expr createKeyTerm(int source, Table table, int index) {
    Column column = table.columns().get(index);
    Expr value = new ColumnRef(source, index, column.type());
    return column.collation().isEmpty() || column.type().isNumeric()
        ? value
        : new Call(Op.COLLATE, column.collation(), List.of(value), column.type());
  }

  /**
   * Whether the columns matching {@code isFixed} identify at most one row of {@code source},
   * excluding null-extended rows.
   */
  public static boolean isUniqueOn(Source source, Predicate<Expr> isFixed, PredicateContext facts) {
    if (!(source.plan() instanceof Scan scan)) {
      BitSet columns = new BitSet();
      List<Expr> sourceColumns = QueryBlocks.getColumns(source);
      for (int index = 0; index < sourceColumns.size(); index++) {
        columns.set(index, isFixed.test(sourceColumns.get(index)));
      }
      return isUnique(source.plan(), columns, facts.getSession());
    }
    for (Key key : scan.table().keys()) {
      boolean keyFixed = key.guaranteed();
      for (int index = 0; keyFixed && index < key.columns().size(); index++) {
        Expr term = createKeyTerm(source.id(), scan.table(), key.columns().get(index));
        Expr column = term instanceof Call collated ? collated.getOperand(0) : term;
        keyFixed = (isFixed.test(term) || isFixed.test(column)) && facts.isNonNull(column);
      }
      if (keyFixed) {
        facts.getSession().recordConstraint(new Constraint.Unique(scan.table(), key.columns()));
        return true;
      }
    }
    return false;
  }

  /** Whether no two rows of a derived table agree on the columns, NULL agreeing with NULL. */
  public static boolean isUnique(Plan plan, BitSet columns, NormalizationContext session) {
    if (plan instanceof SetOperation set) {
      return (!set.all() && columns.cardinality() == set.types().size())
          || (set.kind() != Kind.UNION && isUnique(set.inputs().getFirst(), columns, session));
    }
    if (!(plan instanceof Select select)
        || session.getNonUniqueColumnSets(plan).contains(columns)) {
      return false;
    }
    List<Expr> determinants = new ArrayList<>();
    for (int index = columns.nextSetBit(0); index >= 0; index = columns.nextSetBit(index + 1)) {
      determinants.add(select.outputs().get(index));
    }
    boolean unique = isUnique(select, determinants, session.getRowFacts(select));
    if (!unique) {
      session.getNonUniqueColumnSets(plan).add((BitSet) columns.clone());
    }
    return unique;
  }

  /** Whether no two result rows of the block agree on the expressions. */
  public static boolean isUnique(
      Select select, List<Expr> determinants, PredicateContext rowFacts) {
    if (PlanTrees.isInteger(select.limit(), 1) || QueryBlocks.isScalarAggregate(select)) {
      return true;
    }
    if (QueryBlocks.hasGroupingSets(select)) {
      return false;
    }
    // Avoids a descent through every level of a chain of grouped blocks.
    if (select.grouping() != null
        && QueryBlocks.getGroupKeys(select).stream()
            .allMatch(key -> key instanceof ColumnRef && determinants.contains(key))) {
      return true;
    }
    DependencyClosure closure = DependencyClosure.of(determinants, select.sources(), rowFacts);
    return (select.distinct() && closure.determinesAll(select.outputs()))
        || closure.determinesAllRows()
        || (select.grouping() != null && closure.determinesAll(QueryBlocks.getGroupKeys(select)));
  }

  /** Whether {@code select} returns at most one row in the context {@code outer}. */
  public static boolean isAtMostOneRow(Select select, PredicateContext outer) {
    return isUnique(select, List.of(), outer.deriveRowFacts(select));
  }

  /** Whether an outer join finds at most one row of the source for each row before it. */
  public static boolean matchesAtMostOnce(Source source, PredicateContext facts) {
    return DependencyClosure.of(
            List.of(),
            List.of(source),
            facts.withMatchedSource(source).withAssumptions(source.on()))
        .determinesAllRows();
  }

  /**
   * Returns expressions that uniquely identify each row of {@code source} and compare equal to
   * themselves, or null.
   */
  public static @Nullable List<Expr> findRowKey(Source source, PredicateContext facts) {
    PredicateContext matchedFacts = facts.withMatchedSource(source);
    if (!(source.plan() instanceof Scan scan)) {
      List<Expr> columns = QueryBlocks.getColumns(source);
      return !facts.isNullExtended(source.id())
              && PlanTrees.findFreeColumns(source.plan()).isEmpty()
              && isUniqueOn(source, _ -> true, matchedFacts)
          ? columns
          : null;
    }
    for (Key key : scan.table().keys()) {
      List<Expr> terms = new ArrayList<>();
      for (int column : key.columns()) {
        terms.add(createKeyTerm(source.id(), scan.table(), column));
      }
      if (isUniqueOn(
          source, term -> facts.getSession().getOrder().indexOf(terms, term) >= 0, matchedFacts)) {
        return terms;
      }
    }
    return null;
  }

  /** Returns expressions that uniquely identify each joined row of {@code sources}, or null. */
  public static @Nullable List<Expr> findRowKey(List<Source> sources, PredicateContext facts) {
    List<Expr> terms = new ArrayList<>();
    List<Source> unkeyed = new ArrayList<>();
    for (Source source : sources) {
      List<Expr> sourceKey = findRowKey(source, facts);
      if (sourceKey == null) {
        unkeyed.add(source);
      } else {
        terms.addAll(sourceKey);
      }
    }
    return unkeyed.isEmpty() || DependencyClosure.of(terms, sources, facts).determinesAllRows()
        ? terms
        : null;
  }

  /**
   * Returns the text column under a numeric coercion that is lossless, because the column
   * references an integer column and so contains that integer's canonical text; else null.
   */
  static @Nullable Expr unwrapLosslessCoercion(Expr expr, PredicateContext facts) {
    if (!(expr instanceof Call call
        && call.op() == Op.COERCE
        && call.name().equals("numeric")
        && call.getOperand(0) instanceof ColumnRef column)) {
      return null;
    }
    Source source = facts.findSource(column.source());
    if (source == null || !(source.plan() instanceof Scan scan) || !column.type().isText()) {
      return null;
    }
    for (ForeignKey key : scan.table().foreignKeys()) {
      Table parent = facts.getSession().getParentTable(key);
      if (key.guaranteed()
          && key.columns().equals(List.of(column.index()))
          && parent.columns().get(key.parentColumns().getFirst()).type().isInteger()) {
        facts.getSession().recordConstraint(new Constraint.References(scan.table(), key, parent));
        return column;
      }
    }
    return null;
  }
}
