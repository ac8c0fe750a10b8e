package dev.relmatch.sql.bind;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.SortKey;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.plan.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Formats a plan on one line, with every conversion and the type of each output column. */
final class CompactPlanFormatter {
  private final Map<Integer, Plan> sources = new HashMap<>();

  private CompactPlanFormatter() {}

  static String format(Select root) {
    CompactPlanFormatter formatter = new CompactPlanFormatter();
    Plans.visit(
        root,
        plan -> {
          if (plan instanceof Select select) {
            select.sources().forEach(source -> formatter.sources.put(source.id(), source.plan()));
          }
        },
        _ -> {});
    return formatter.formatPlan(root) + " " + Lists.transform(root.types(), Type::family);
  }

  private String formatPlan(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scan.table().name();
      case Plan.SetOperation set ->
          set.inputs().stream()
              .map(this::formatPlan)
              .collect(joining(" " + set.kind() + (set.all() ? " ALL " : " ")));
      case Plan.Recursion recursion ->
          formatPlan(recursion.seed()) + " THEN " + formatPlan(recursion.step());
      case Plan.TableFunction call -> call.name() + " " + formatList(call.operands());
      case Plan.Shared shared -> shared.name();
      case Plan.RecursionRef _ -> "itself";
      case Select select -> formatSelect(select);
    };
  }

  private String formatSelect(Select select) {
    return (select.distinct() ? "DISTINCT " : "")
        + formatList(select.outputs())
        + formatClause(" FROM ", select.sources().stream().map(this::formatSource))
        + formatClause(" WHERE ", select.where().stream().map(this::formatExpr))
        + (select.grouping() == null
            ? ""
            : " GROUP ("
                + formatList(select.grouping().keys())
                + ")"
                + formatClause(" SETS ", select.grouping().sets().stream().map(List::toString)))
        + formatClause(" HAVING ", select.having().stream().map(this::formatExpr))
        + formatOrder(select.order())
        + formatClause(" LIMIT ", Stream.ofNullable(select.limit()).map(this::formatExpr))
        + formatClause(" OFFSET ", Stream.ofNullable(select.offset()).map(this::formatExpr));
  }

  private String formatSource(Source source) {
    return (source.join() == Source.Join.INNER ? "" : source.join() + " ")
        + (source.plan() instanceof Plan.Scan
            ? formatPlan(source.plan())
            : "(" + formatPlan(source.plan()) + ") q" + source.id())
        + formatClause(" ON ", source.on().stream().map(this::formatExpr));
  }

  private String formatOrder(List<SortKey> keys) {
    return formatClause(
        " ORDER ",
        keys.stream()
            .map(key ->
                formatExpr(key.expr())
                    + (key.descending() ? " DESC" : "")
                    + (key.nullsFirst() ? " FIRST" : " LAST")));
  }

  private static String formatClause(String keyword, Stream<String> items) {
    String text = items.collect(joining(", "));
    return text.isEmpty() ? "" : keyword + text;
  }

  private String formatList(List<Expr> exprs) {
    return exprs.stream().map(this::formatExpr).collect(joining(", "));
  }

  private String formatExpr(Expr expr) {
    return switch (expr) {
      case Expr.Lambda lambda ->
          "lambda" + lambda.parameterCount() + "(" + formatExpr(lambda.body()) + ")";
      case Expr.LambdaParameter parameter -> "p" + parameter.depth() + "." + parameter.index();
      case Expr.ColumnRef ref ->
          sources.get(ref.source()) instanceof Plan.Scan scan
              ? scan.table().name() + "." + scan.table().columns().get(ref.index()).name()
              : "q" + ref.source() + "." + ref.index();
      case Expr.Literal literal -> formatLiteral(literal);
      case Expr.Call call -> {
        String name = call.name().isEmpty() ? call.op().name() : call.op() + ":" + call.name();
        yield name.replace("FUNCTION:", "") + "(" + formatList(call.operands()) + ")";
      }
      case Expr.Aggregate call ->
          call.name()
              + "("
              + (call.distinct() ? "DISTINCT " : "")
              + formatList(call.operands())
              + formatOrder(call.order())
              + ")";
      case Expr.Window call ->
          call.name()
              + "("
              + formatList(call.operands())
              + ") OVER ("
              + formatList(call.partition())
              + formatOrder(call.order())
              + ")";
      case Expr.Some some ->
          formatList(some.operands())
              + " "
              + some.comparison()
              + " SOME ("
              + formatPlan(some.plan())
              + ")";
      case Expr.Exists(Plan plan) -> "EXISTS (" + formatPlan(plan) + ")";
      case Expr.Scalar(Plan plan) -> "(" + formatPlan(plan) + ")";
    };
  }

  private static String formatLiteral(Expr.Literal literal) {
    Object value = literal.value();
    if (value instanceof String text) {
      String type = Ascii.toLowerCase(literal.type().family().name());
      return (type.equals("text") ? "" : type) + "'" + text + "'";
    }
    return value == null ? "NULL" : value + (value instanceof Double ? "d" : "");
  }
}
