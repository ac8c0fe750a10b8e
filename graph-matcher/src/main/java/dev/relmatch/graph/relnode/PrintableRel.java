package dev.relmatch.graph.relnode;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * A RelNode rewritten so that Calcite's SQL printer preserves its meaning. The printer drops the
 * order that a Project or Filter inherits from a Sort, lets an alias capture a sort key, and prints
 * a decimal of scale 0 as an integer.
 *
 * @param rel the original fields, followed by any that only {@code sortKeys} refer to
 * @param sortKeys the order of the rows; empty if there is none
 */
record PrintableRel(RelNode rel, List<RelFieldCollation> sortKeys) {
  static PrintableRel of(RelNode original) {
    RelNode rel = rewriteExpressions(original);
    return switch (rel) {
      case Project project -> ofProject(project, of(project.getInput()));
      case Filter filter -> {
        PrintableRel input = of(filter.getInput());
        yield new PrintableRel(
            filter.copy(filter.getTraitSet(), List.of(input.rel)), input.sortKeys);
      }
      case Sort limit when limit.getCollation().getFieldCollations().isEmpty() -> {
        PrintableRel input = of(limit.getInput());
        yield new PrintableRel(
            LogicalSort.create(
                input.rel, RelCollations.of(input.sortKeys), limit.offset, limit.fetch),
            input.sortKeys);
      }
      case Sort sort ->
          new PrintableRel(rewriteInputs(sort), sort.getCollation().getFieldCollations());
      default -> new PrintableRel(rewriteInputs(rel), List.of());
    };
  }

  private static PrintableRel ofProject(Project project, PrintableRel input) {
    List<RexNode> exprs = new ArrayList<>(project.getProjects());
    List<String> names = new ArrayList<>(project.getRowType().getFieldNames());
    List<RelFieldCollation> sortKeys = new ArrayList<>();
    for (RelFieldCollation key : input.sortKeys) {
      String keyName = input.rel.getRowType().getFieldNames().get(key.getFieldIndex());
      names.replaceAll(name -> name.equalsIgnoreCase(keyName) ? name + "$" : name);
      sortKeys.add(key.withFieldIndex(exprs.size()));
      exprs.add(RexInputRef.of(key.getFieldIndex(), input.rel.getRowType()));
      names.add(keyName);
    }
    return new PrintableRel(
        LogicalProject.create(input.rel, List.of(), exprs, names, project.getVariablesSet()),
        sortKeys);
  }

  private static RelNode rewriteInputs(RelNode rel) {
    return rel.getInputs().isEmpty()
        ? rel
        : rel.copy(
            rel.getTraitSet(),
            rel.getInputs().stream().map(PrintableRel::rewriteWithoutOrder).toList());
  }

  /** Rewrites {@code original} for a consumer that ignores the order of its rows. */
  private static RelNode rewriteWithoutOrder(RelNode original) {
    RelNode rel = of(original).rel;
    int fieldCount = original.getRowType().getFieldCount();
    return rel.getRowType().getFieldCount() == fieldCount
        ? rel
        : LogicalProject.create(
            rel,
            List.of(),
            IntStream.range(0, fieldCount)
                .mapToObj(index -> RexInputRef.of(index, rel.getRowType()))
                .toList(),
            rel.getRowType().getFieldNames().subList(0, fieldCount),
            Set.of());
  }

  private static RelNode rewriteExpressions(RelNode rel) {
    return rel instanceof Sort
        ? rel
        : rel.accept(
            new RexShuttle() {
              @Override
              public RexNode visitSubQuery(RexSubQuery subquery) {
                return super.visitSubQuery(subquery.clone(rewriteWithoutOrder(subquery.rel)));
              }

              @Override
              public RexNode visitLiteral(RexLiteral literal) {
                return literal.getType().getSqlTypeName() == SqlTypeName.DECIMAL
                        && literal.getType().getScale() == 0
                    ? rel.getCluster()
                        .getRexBuilder()
                        .makeAbstractCast(literal.getType(), literal, false)
                    : literal;
              }
            });
  }
}
