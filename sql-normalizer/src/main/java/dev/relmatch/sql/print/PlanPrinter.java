package dev.relmatch.sql.print;

import static java.util.stream.Collectors.joining;

import dev.relmatch.sql.TimeLimit;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Grouping;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Prints plans as standard SQL. */
class PlanPrinter {
  final SourceNames names;

  PlanPrinter(SourceNames names) {
    this.names = names;
  }

  ExprPrinter createExprPrinter() {
    return new ExprPrinter(names, this);
  }

  /**
   * Prints {@code plan} with the quoted column {@code aliases}, or with arbitrary names if that
   * list is empty.
   */
  final String printPlan(Plan plan, List<String> aliases) {
    TimeLimit.checkCurrent();
    return switch (plan) {
      case Select select -> printSelect(select, aliases, " ");
      case SetOperation operation -> printSetOperation(operation, aliases);
      case Plan.Recursion recursion ->
          "WITH RECURSIVE r"
              + recursion.id()
              + "("
              + String.join(", ", SourceNames.generateColumnNames(recursion))
              + ") AS ("
              + printOperand(recursion.seed(), List.of())
              + (recursion.all() ? " UNION ALL " : " UNION ")
              + printPlan(recursion.step(), List.of())
              + ") SELECT * FROM r"
              + recursion.id();
      case Plan.Scan scan ->
          printProjection(
              plan, scan.table().columns().stream().map(column -> column.name()).toList(), aliases);
      case Plan.TableFunction call -> printProjection(plan, call.columns(), aliases);
      case Plan.RecursionRef _, Plan.Shared _ ->
          printProjection(plan, SourceNames.generateColumnNames(plan), aliases);
    };
  }

  /** Prints {@code root} after a WITH clause that defines its shared plans. */
  final String printQuery(Select root, List<String> aliases, String clauseSeparator) {
    StringJoiner with =
        new StringJoiner("," + clauseSeparator, "WITH ", clauseSeparator).setEmptyValue("");
    Set<Plan.Shared> printed = new HashSet<>();
    names.getSharedPlans().forEach(shared -> printDefinitions(shared, printed, with));
    return with + printSelect(root, aliases, clauseSeparator);
  }

  /** Adds the definition of {@code shared} to {@code with}, after those that it reads. */
  private void printDefinitions(Plan.Shared shared, Set<Plan.Shared> printed, StringJoiner with) {
    if (printed.add(shared)) {
      Plans.visit(
          shared.definition(),
          plan -> {
            if (plan instanceof Plan.Shared input) {
              printDefinitions(input, printed, with);
            }
          },
          _ -> {});
      with.add(
          names.getSharedName(shared)
              + "("
              + String.join(", ", SourceNames.generateColumnNames(shared))
              + ") AS ("
              + printPlan(shared.definition(), List.of())
              + ")");
    }
  }

  private String printProjection(Plan plan, List<String> columns, List<String> aliases) {
    return "SELECT "
        + printAliasedItems(Exprs.map(columns, names::formatIdentifier), aliases)
        + " FROM "
        + printTable(plan, List.of());
  }

  String printSetOperation(SetOperation operation, List<String> aliases) {
    return operation.inputs().stream()
        .map(input -> printOperand(input, aliases))
        .collect(joining(" " + operation.kind() + (operation.all() ? " ALL " : " ")));
  }

  private String printOperand(Plan plan, List<String> aliases) {
    boolean needsSubquery =
        switch (plan) {
          case Select select -> select.hasLimitOrOffset() || !select.order().isEmpty();
          case SetOperation _, Plan.Recursion _ -> true;
          case Plan.Scan _, Plan.RecursionRef _, Plan.Shared _, Plan.TableFunction _ -> false;
        };
    return needsSubquery
        ? "SELECT * FROM (" + printPlan(plan, aliases) + ")"
        : printPlan(plan, aliases);
  }

  final String printSelect(Select select, List<String> aliases, String clauseSeparator) {
    ExprPrinter exprPrinter = createExprPrinter();
    StringJoiner sql = new StringJoiner(clauseSeparator);
    sql.add(
        (select.distinct() ? "SELECT DISTINCT " : "SELECT ")
            + printAliasedItems(printOutputs(select), aliases));
    boolean first = true;
    for (Source source : select.sources()) {
      sql.add(printJoin(source, first));
      first = false;
    }
    if (!select.where().isEmpty()) {
      sql.add("WHERE " + exprPrinter.print(Exprs.createAnd(select.where())));
    }
    Grouping grouping = select.grouping();
    if (grouping != null && !(grouping.keys().isEmpty() && grouping.sets().isEmpty())) {
      sql.add("GROUP BY " + printGroupBy(grouping));
    }
    if (!select.having().isEmpty()) {
      sql.add("HAVING " + exprPrinter.print(Exprs.createAnd(select.having())));
    }
    if (!select.order().isEmpty()) {
      sql.add(exprPrinter.printOrderBy(select.order()));
    }
    if (select.hasLimitOrOffset()) {
      Expr limit = select.limit();
      Expr offset = select.offset();
      sql.add(
          "LIMIT "
              + (limit == null ? "-1" : exprPrinter.print(limit))
              + (offset == null ? "" : " OFFSET " + exprPrinter.print(offset)));
    }
    return sql.toString();
  }

  List<String> printOutputs(Select select) {
    return select.outputs().isEmpty()
        ? List.of("1")
        : select.outputs().stream().map(createExprPrinter()::print).toList();
  }

  String printGroupBy(Grouping grouping) {
    List<String> keys = grouping.keys().stream().map(createExprPrinter()::printKey).toList();
    if (grouping.sets().isEmpty()) {
      return String.join(", ", keys);
    }
    return grouping.sets().stream()
        .map(set -> set.stream().map(keys::get).collect(joining(", ", "(", ")")))
        .collect(joining(", ", "GROUPING SETS (", ")"));
  }

  private static String printAliasedItems(List<String> items, List<String> aliases) {
    List<String> aliasedItems = new ArrayList<>(items);
    for (int index = 0; index < Math.min(items.size(), aliases.size()); index++) {
      String alias = aliases.get(index);
      if (!isColumnNamed(items.get(index), alias)) {
        aliasedItems.set(index, items.get(index) + " AS " + alias);
      }
    }
    return String.join(", ", aliasedItems);
  }

  /** Whether {@code item} is exactly {@code source.name}. */
  private static boolean isColumnNamed(String item, String name) {
    return item.endsWith("." + name)
        && item.chars()
            .limit(item.length() - name.length() - 1L)
            .allMatch(Character::isUnicodeIdentifierPart);
  }

  private String printJoin(Source source, boolean first) {
    String alias = names.getAlias(source.id());
    String table =
        printTable(
            source.plan(), Exprs.map(names.getColumnNames(source.id()), names::formatIdentifier));
    String item = table.equals(alias) ? table : table + " AS " + alias;
    boolean inner = source.join() == Source.Join.INNER;
    if (first && inner && source.on().isEmpty()) {
      return "FROM " + item;
    }
    return (first ? "FROM (SELECT 1) " : "")
        + (inner ? "JOIN " : source.join() + " JOIN ")
        + item
        + (source.on().isEmpty()
            ? ""
            : " ON " + createExprPrinter().print(Exprs.createAnd(source.on())));
  }

  private String printTable(Plan plan, List<String> aliases) {
    return switch (plan) {
      case Plan.Scan scan -> names.formatIdentifier(scan.table().name());
      case Plan.Shared shared -> names.getSharedName(shared);
      case Plan.RecursionRef ref -> "r" + ref.id();
      case Plan.TableFunction function ->
          function.name() + "(" + createExprPrinter().printList(function.operands()) + ")";
      case Select _, SetOperation _, Plan.Recursion _ -> "(" + printPlan(plan, aliases) + ")";
    };
  }
}
