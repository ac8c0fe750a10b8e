package dev.relmatch.sql.canonical.rule.nesting;

import com.google.common.collect.Lists;
import dev.relmatch.sql.canonical.metadata.DeterminismEvaluator;
import dev.relmatch.sql.canonical.metadata.NormalizationContext;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.metadata.StructuralHasher;
import dev.relmatch.sql.canonical.metadata.StructuralOrder;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plan.SetOperation.Kind;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Drops the unused and duplicate columns of a derived table and sorts the rest canonically.
 *
 * <pre>
 * SELECT MAX(n) FROM (SELECT zone, COUNT(*) AS n FROM bed GROUP BY zone)
 * SELECT MAX(n) FROM (SELECT COUNT(*) AS n FROM bed GROUP BY zone)
 * </pre>
 *
 * <p>The row count is preserved: DISTINCT becomes GROUP BY before a column is pruned, and UNION ALL
 * is the only set operation whose unused columns are pruned.
 */
public final class TrimDerivedTable implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    for (int index = 0; index < select.sources().size(); index++) {
      Source source = select.sources().get(index);
      Select trimmed = null;
      if (source.plan() instanceof Select inner) {
        trimmed = trimBlock(select, index, inner, context);
      } else if (source.plan() instanceof SetOperation set) {
        trimmed = trimSet(select, index, set, context);
      }
      if (trimmed != null) {
        return trimmed;
      }
    }
    return null;
  }

  private static @Nullable Select trimBlock(
      Select select, int index, Select inner, PlanRuleContext context) {
    Source source = select.sources().get(index);
    StructuralOrder order = context.getOrder();
    BitSet usedColumns = PlanTrees.getColumnIndexes(PlanTrees.findColumnRefs(select), source.id());
    Select body =
        usedColumns.cardinality() < inner.outputs().size()
            ? QueryBlocks.withoutDistinct(inner)
            : inner;
    if (body == null || !DerivedTables.preservesExtremes(select, source, inner, context)) {
      body = inner;
      usedColumns.set(0, inner.outputs().size());
    }
    List<Expr> outputs = new ArrayList<>();
    int[] outputIndexes = new int[inner.outputs().size()];
    for (int column = usedColumns.nextSetBit(0);
        column >= 0;
        column = usedColumns.nextSetBit(column + 1)) {
      Expr output = inner.outputs().get(column);
      int duplicateIndex =
          DeterminismEvaluator.isDeterministic(output, context.getSession())
              ? order.indexOf(outputs, output)
              : -1;
      outputIndexes[column] = duplicateIndex < 0 ? outputs.size() : duplicateIndex;
      if (duplicateIndex < 0) {
        outputs.add(output);
      }
    }
    List<Integer> sortedIndexes = createIndexRange(outputs.size());
    sortedIndexes.sort(Comparator.comparing(outputs::get, order));
    List<Expr> trimmed =
        outputs.isEmpty() ? QueryBlocks.NO_OUTPUTS : Lists.transform(sortedIndexes, outputs::get);
    return order.areEqual(trimmed, inner.outputs())
        ? null
        : replaceSourcePlan(
            select,
            index,
            body.withOutputs(trimmed),
            column -> sortedIndexes.indexOf(outputIndexes[column]));
  }

  private static @Nullable Select trimSet(
      Select select, int index, SetOperation set, PlanRuleContext context) {
    int columnCount = set.types().size();
    List<Integer> retainedColumns = new ArrayList<>();
    Select resultClauses = select.withWhere(List.of()).withSources(List.of()).withOrder(List.of());
    for (ColumnRef use :
        PlanTrees.concat(
            PlanTrees.findColumnRefs(resultClauses), PlanTrees.findColumnRefs(select))) {
      if (use.source() == select.sources().get(index).id()
          && !retainedColumns.contains(use.index())) {
        retainedColumns.add(use.index());
      }
    }
    List<Select> inputs = Lists.transform(set.inputs(), input -> (Select) input);
    boolean canPrune =
        set.all()
            && set.kind() == Kind.UNION
            && inputs.stream()
                .allMatch(input ->
                    QueryBlocks.withoutDistinct(input) != null
                        && !DeterminismEvaluator.hasMinMaxBareColumn(
                            input, context.deriveRowFacts(input)));
    for (int column = 0;
        column < columnCount && (!canPrune || retainedColumns.isEmpty());
        column++) {
      if (!retainedColumns.contains(column)) {
        retainedColumns.add(column);
      }
    }
    UnaryOperator<Integer> representativeOf =
        column -> findFirstDuplicate(inputs, column, context.getSession());
    retainedColumns =
        new ArrayList<>(new LinkedHashSet<>(Exprs.map(retainedColumns, representativeOf)));
    if (context.getSession().isForProof()) {
      retainedColumns.sort(
          Comparator.comparingLong(
              column -> computeFingerprint(inputs, column, context.getOrder())));
    }
    if (retainedColumns.equals(createIndexRange(columnCount))) {
      return null;
    }
    List<Plan> trimmed = new ArrayList<>();
    for (Select input : inputs) {
      Select body =
          canPrune && retainedColumns.size() < columnCount
              ? Objects.requireNonNull(QueryBlocks.withoutDistinct(input))
              : input;
      trimmed.add(body.withOutputs(Lists.transform(retainedColumns, input.outputs()::get)));
    }
    List<Integer> columns = retainedColumns;
    Plan plan = new SetOperation(set.kind(), set.all(), trimmed);
    return replaceSourcePlan(
        select, index, plan, column -> columns.indexOf(representativeOf.apply(column)));
  }

  /**
   * Returns the index of the first column whose expression equals that of {@code column} in every
   * input.
   */
  private static int findFirstDuplicate(
      List<Select> inputs, int column, NormalizationContext session) {
    int duplicateIndex =
        session
            .getOrder()
            .indexOf(inputs.getFirst().outputs(), inputs.getFirst().outputs().get(column));
    for (Select input : duplicateIndex == column ? List.<Select>of() : inputs) {
      Expr output = input.outputs().get(column);
      if (!session.getOrder().areEqual(output, input.outputs().get(duplicateIndex))
          || !DeterminismEvaluator.isDeterministic(output, session)) {
        return column;
      }
    }
    return duplicateIndex;
  }

  private static long computeFingerprint(List<Select> inputs, int column, StructuralOrder order) {
    long hash = 0;
    for (Select input : inputs) {
      StructuralHasher fingerprints = new StructuralHasher(order);
      hash +=
          StructuralHasher.combineHashes(
              fingerprints.colorSources(input),
              fingerprints.computeHash(input.outputs().get(column)));
    }
    return hash;
  }

  private static List<Integer> createIndexRange(int count) {
    List<Integer> indexes = new ArrayList<>();
    while (indexes.size() < count) {
      indexes.add(indexes.size());
    }
    return indexes;
  }

  private static Select replaceSourcePlan(
      Select select, int index, Plan plan, UnaryOperator<Integer> columnMapping) {
    Source source = QueryBlocks.withPlan(select.sources().get(index), plan);
    return PlanTrees.replaceColumns(
        select.withSources(PlanTrees.withElement(select.sources(), index, source)),
        column ->
            column.source() == source.id()
                ? new ColumnRef(source.id(), columnMapping.apply(column.index()), column.type())
                : column);
  }
}
