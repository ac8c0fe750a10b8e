package dev.relmatch.train.generate;

import static dev.relmatch.train.generate.MutationContext.appendElement;
import static dev.relmatch.train.generate.MutationContext.removeElement;
import static dev.relmatch.train.generate.MutationContext.replaceElement;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.schema.ForeignKey;
import dev.relmatch.sql.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Mutations of a block's tables and joins. */
final class JoinMutations {
  private JoinMutations() {}

  static Optional<Select> replaceTable(MutationContext context) {
    return context
        .pickRandom(context.getScans())
        .flatMap(scan ->
            context
                .pickRandom(
                    context.schema().tables(),
                    table -> !table.equals(MutationContext.getTable(scan)))
                .map(table -> withTable(context.select(), scan, table)));
  }

  private static Select withTable(Select select, Source scan, Table table) {
    Source replacement = new Source(scan.id(), new Plan.Scan(table), scan.join(), scan.on());
    return MutationContext.withColumns(
        select.withSources(replaceElement(select.sources(), scan, replacement)),
        scan,
        ref ->
            replacement.getColumnRef(
                findCorrespondingColumn(MutationContext.getTable(scan), ref.index(), table)));
  }

  /**
   * Returns the index in {@code otherTable} of the column with the same name, else {@code column}
   * modulo its column count.
   */
  private static int findCorrespondingColumn(Table table, int column, Table otherTable) {
    for (int index = 0; index < otherTable.columns().size(); index++) {
      if (otherTable
          .columns()
          .get(index)
          .name()
          .equalsIgnoreCase(table.columns().get(column).name())) {
        return index;
      }
    }
    return column % otherTable.columns().size();
  }

  /** Joins a table that a foreign key of one of the block's tables references. */
  static Optional<Select> joinParent(MutationContext context) {
    List<Select> candidates = new ArrayList<>();
    for (Source scan : context.getScans()) {
      for (ForeignKey key : MutationContext.getTable(scan).foreignKeys()) {
        Table parent = context.schema().table(key.parent()).orElseThrow();
        candidates.add(joinTable(context, scan, key.columns(), parent, key.parentColumns()));
      }
    }
    return context.pickRandom(candidates);
  }

  /** Joins a table whose foreign key references one of the block's tables. */
  static Optional<Select> joinChild(MutationContext context) {
    List<Select> candidates = new ArrayList<>();
    for (Source scan : context.getScans()) {
      for (Table child : context.schema().tables()) {
        for (ForeignKey key : child.foreignKeys()) {
          if (key.parent().equals(MutationContext.getTable(scan).name())) {
            candidates.add(joinTable(context, scan, key.parentColumns(), child, key.columns()));
          }
        }
      }
    }
    return context.pickRandom(candidates);
  }

  private static Select joinTable(
      MutationContext context,
      Source scan,
      List<Integer> columns,
      Table table,
      List<Integer> tableColumns) {
    Source newSource = Source.ofInner(context.nextSourceId(), new Plan.Scan(table));
    List<Expr> where = new ArrayList<>(context.select().where());
    for (int i = 0; i < columns.size(); i++) {
      where.add(
          Exprs.createPredicate(
              Op.EQ,
              scan.getColumnRef(columns.get(i)),
              newSource.getColumnRef(tableColumns.get(i))));
    }
    return context
        .select()
        .withSources(appendElement(context.select().sources(), newSource))
        .withWhere(where);
  }

  /**
   * Drops a joined table and its join condition. References to its columns are replaced by the
   * condition's other operand.
   *
   * @param providesColumns whether to pick a table of which columns other than its join columns are
   *     read
   */
  static Optional<Select> dropTable(MutationContext context, boolean providesColumns) {
    Select select = context.select();
    return context
        .pickRandom(select.where(), Exprs::isJoinCondition)
        .flatMap(condition -> {
          List<Expr> operands = Exprs.getChildren(condition);
          ColumnRef droppedColumn =
              (ColumnRef) MutationContext.chooseElement(operands, context.random());
          return context
              .pickRandom(select.sources(), source -> source.id() == droppedColumn.source())
              .filter(source -> providesColumns(select, source) == providesColumns)
              .map(source ->
                  removeSource(
                      select,
                      condition,
                      source,
                      removeElement(operands, droppedColumn).getFirst()));
        });
  }

  private static boolean providesColumns(Select select, Source source) {
    List<Expr> references = new ArrayList<>();
    Plans.visit(select, _ -> {}, references::add);
    references.removeIf(expr -> !(expr instanceof ColumnRef ref && ref.source() == source.id()));
    for (Expr condition : select.where()) {
      if (Exprs.isJoinCondition(condition)) {
        references.removeAll(Exprs.getChildren(condition));
      }
    }
    return !references.isEmpty();
  }

  private static Select removeSource(
      Select select, Expr condition, Source source, Expr replacement) {
    Select remaining =
        select
            .withSources(removeElement(select.sources(), source))
            .withWhere(removeElement(select.where(), condition));
    return MutationContext.withColumns(remaining, source, _ -> replacement);
  }

  static Optional<Select> replaceJoinColumn(MutationContext context) {
    return context.mutateOneExpr(
        context.select().where().stream().filter(Exprs::isJoinCondition).toList(),
        expr ->
            expr instanceof ColumnRef ref
                ? context
                    .pickOtherColumn(ref)
                    .filter(other -> ((ColumnRef) other).source() == ref.source())
                : Optional.empty());
  }

  static Optional<Select> dropCondition(MutationContext context) {
    List<Expr> where = context.select().where();
    return context
        .pickRandom(where, Exprs::isJoinCondition)
        .map(condition -> context.select().withWhere(removeElement(where, condition)));
  }

  /** Makes the last join a left join. */
  static Optional<Select> convertToLeftJoin(MutationContext context) {
    Select select = context.select();
    if (select.sources().size() < 2) {
      return Optional.empty();
    }
    Source lastSource = select.sources().getLast();
    return context
        .pickRandom(
            select.where(),
            expr -> Exprs.isJoinCondition(expr) && MutationContext.readsSource(expr, lastSource))
        .map(on -> {
          Source outer =
              new Source(lastSource.id(), lastSource.plan(), Source.Join.LEFT, List.of(on));
          return select
              .withSources(replaceElement(select.sources(), lastSource, outer))
              .withWhere(removeElement(select.where(), on));
        });
  }
}
