package dev.relmatch.sql.print;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Some;
import dev.relmatch.sql.plan.Frame;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.SortKey;
import dev.relmatch.sql.schema.Column;
import java.math.BigDecimal;
import java.util.List;
import java.util.StringJoiner;

/** Prints expressions as standard SQL, with the minimal parentheses for SQLite's precedence. */
class ExprPrinter {
  static final int OR = 1;
  static final int AND = 2;
  static final int NOT = 3;
  static final int COMPARISON = 4;
  static final int ADDITIVE = 5;
  static final int MULTIPLICATIVE = 6;
  static final int CONCAT = 7;
  static final int PREFIX = 8;
  static final int ATOM = 9;

  /** SQL text and the precedence of its outermost operator. */
  record SqlFragment(String text, int precedence) {
    String parenthesizeBelow(int minPrecedence) {
      return precedence >= minPrecedence ? text : "(" + text + ")";
    }
  }

  final SourceNames names;
  final PlanPrinter planPrinter;
  private int lambdaDepth;

  ExprPrinter(SourceNames names, PlanPrinter planPrinter) {
    this.names = names;
    this.planPrinter = planPrinter;
  }

  final String print(Expr expr) {
    return printFragment(expr).text();
  }

  final String printList(List<Expr> exprs) {
    return exprs.stream().map(this::print).collect(joining(", "));
  }

  static SqlFragment createAtom(String text) {
    return new SqlFragment(text, ATOM);
  }

  SqlFragment printFragment(Expr expr) {
    return switch (expr) {
      case Expr.ColumnRef ref -> createAtom(names.formatColumn(ref));
      case Literal literal -> {
        String text = printLiteral(literal);
        yield new SqlFragment(text, text.startsWith("-") ? MULTIPLICATIVE : ATOM);
      }
      case Call call -> printCall(call);
      case Expr.Aggregate call ->
          createAtom(
              printAggregate(
                  call.name(), call.distinct(), call.operands(), call.order(), call.filter()));
      case Expr.Window call ->
          createAtom(
              printAggregate(
                      call.name(), call.distinct(), call.operands(), List.of(), call.filter())
                  + printOver(call));
      case Expr.Lambda lambda -> printLambda(lambda);
      case Expr.LambdaParameter parameter ->
          createAtom(formatParameter(lambdaDepth - parameter.depth(), parameter.index()));
      case Some some -> printSome(some, "");
      case Expr.Exists(var plan) ->
          createAtom("EXISTS (" + planPrinter.printPlan(plan, List.of()) + ")");
      case Expr.Scalar(var plan) -> createAtom("(" + planPrinter.printPlan(plan, List.of()) + ")");
    };
  }

  private SqlFragment printLambda(Expr.Lambda lambda) {
    lambdaDepth++;
    StringJoiner parameters = new StringJoiner(", ", "(", ")");
    for (int index = 0; index < lambda.parameterCount(); index++) {
      parameters.add(formatParameter(lambdaDepth, index));
    }
    String body = print(lambda.body());
    lambdaDepth--;
    return new SqlFragment(parameters + " -> " + body, 0);
  }

  private static String formatParameter(int nestingLevel, int index) {
    return "p" + nestingLevel + "_" + (index + 1);
  }

  String printLiteral(Literal literal) {
    return switch (literal.value()) {
      case null -> "NULL";
      case String text -> (literal.type().isBlob() ? "X'" : "'") + text.replace("'", "''") + "'";
      case Double number when number.isInfinite() -> number > 0 ? "9e999" : "-9e999";
      case BigDecimal number -> number.toPlainString();
      default -> literal.value().toString();
    };
  }

  SqlFragment printCall(Call call) {
    List<Expr> operands = call.operands();
    return switch (call.op()) {
      case AND -> printChain(" AND ", AND, operands);
      case OR -> printChain(" OR ", OR, operands);
      case NOT -> printNegation(call.getOperand(0));
      case EQ, NE, LT, LE, GT, GE, IS -> printComparison(getSymbol(call.op()), call);
      case IS_NULL -> new SqlFragment(printOperand(call.getOperand(0)) + " IS NULL", COMPARISON);
      case LIKE -> printLike(call, "");
      case CASE -> printCase(operands);
      case COALESCE -> printFunction("coalesce", operands);
      case ADD -> printChain(" + ", ADDITIVE, operands);
      case SUBTRACT -> printChain(" - ", ADDITIVE, operands);
      case MULTIPLY -> printChain(" * ", MULTIPLICATIVE, operands);
      case DIVIDE -> printChain(" / ", MULTIPLICATIVE, operands);
      case MODULO -> printChain(" % ", MULTIPLICATIVE, operands);
      case CONCAT -> printChain(" || ", CONCAT, operands);
      case NEGATE ->
          new SqlFragment("-" + printFragment(call.getOperand(0)).parenthesizeBelow(ATOM), PREFIX);
      case CAST ->
          createAtom(
              "CAST(" + print(call.getOperand(0)) + " AS " + Ascii.toUpperCase(call.name()) + ")");
      case COERCE -> printFragment(call.getOperand(0));
      case COLLATE ->
          isDefaultCollation(call.name())
              ? printFragment(call.getOperand(0))
              : new SqlFragment(
                  printFragment(call.getOperand(0)).parenthesizeBelow(ATOM)
                      + " COLLATE "
                      + names.formatIdentifier(call.name()),
                  CONCAT);
      case NOW -> createAtom(printCurrentTime(call.name()));
      case FUNCTION, OPAQUE -> printFunction(call.name(), operands);
    };
  }

  /** Whether {@code collation} is a default, such as MySQL's, and is omitted from the output. */
  boolean isDefaultCollation(String collation) {
    return collation.equals(Column.DEFAULT_CI)
        || collation.equals("utf8mb4_general_ci")
        || collation.equals("utf8mb4_0900_ai_ci");
  }

  private static String printCurrentTime(String form) {
    if (form.endsWith("date")) {
      return "CURRENT_DATE";
    }
    return form.equals("now")
        ? "'now'"
        : form.equals("time") || form.endsWith("_time") ? "CURRENT_TIME" : "CURRENT_TIMESTAMP";
  }

  static String getSymbol(Op comparison) {
    return switch (comparison) {
      case EQ -> "=";
      case NE -> "<>";
      case LT -> "<";
      case LE -> "<=";
      case GT -> ">";
      case GE -> ">=";
      default -> "IS";
    };
  }

  /** Prints an operand of a comparison. */
  final String printOperand(Expr expr) {
    return printFragment(expr).parenthesizeBelow(COMPARISON + 1);
  }

  SqlFragment printComparison(String symbol, Call call) {
    return new SqlFragment(
        printOperand(call.getOperand(0)) + " " + symbol + " " + printOperand(call.getOperand(1)),
        COMPARISON);
  }

  private SqlFragment printNegation(Expr operand) {
    if (operand instanceof Some some && some.comparison() == Op.EQ) {
      return printSome(some, "NOT ");
    }
    if (operand instanceof Call call && call.op() == Op.IS_NULL) {
      return new SqlFragment(printOperand(call.getOperand(0)) + " IS NOT NULL", COMPARISON);
    }
    if (operand instanceof Call call && call.op() == Op.IS) {
      return printComparison("IS NOT", call);
    }
    if (operand instanceof Call call && call.op() == Op.LIKE) {
      return printLike(call, "NOT ");
    }
    return new SqlFragment("NOT " + printFragment(operand).parenthesizeBelow(ATOM), NOT);
  }

  SqlFragment printLike(Call call, String negationPrefix) {
    String escape = call.operands().size() > 2 ? " ESCAPE " + printOperand(call.getOperand(2)) : "";
    return new SqlFragment(
        printOperand(call.getOperand(0))
            + " "
            + negationPrefix
            + "LIKE "
            + printOperand(call.getOperand(1))
            + escape,
        COMPARISON);
  }

  SqlFragment printSome(Some some, String negationPrefix) {
    String left =
        some.operands().size() == 1
            ? printOperand(some.operands().getFirst())
            : "(" + printList(some.operands()) + ")";
    String operator =
        some.comparison() == Op.EQ ? negationPrefix + "IN" : getSymbol(some.comparison()) + " SOME";
    return new SqlFragment(
        left + " " + operator + " (" + planPrinter.printPlan(some.plan(), List.of()) + ")",
        COMPARISON);
  }

  SqlFragment printChain(String symbol, int precedence, List<Expr> operands) {
    StringJoiner text = new StringJoiner(symbol);
    for (int index = 0; index < operands.size(); index++) {
      text.add(
          printFragment(operands.get(index))
              .parenthesizeBelow(index == 0 ? precedence : precedence + 1));
    }
    return new SqlFragment(text.toString(), precedence);
  }

  private SqlFragment printCase(List<Expr> operands) {
    int lastIndex = operands.size() - 1;
    if (lastIndex == 0) {
      return printFragment(operands.getFirst());
    }
    StringBuilder text = new StringBuilder("CASE");
    for (int index = 0; index < lastIndex; index += 2) {
      text.append(" WHEN ").append(print(operands.get(index)));
      text.append(" THEN ").append(print(operands.get(index + 1)));
    }
    if (!(operands.get(lastIndex) instanceof Literal literal && literal.value() == null)) {
      text.append(" ELSE ").append(print(operands.get(lastIndex)));
    }
    return createAtom(text.append(" END").toString());
  }

  /**
   * Prints a function call, or an operator if {@code name} is a symbol such as {@code &} or {@code
   * ->>}.
   */
  final SqlFragment printFunction(String name, List<Expr> operands) {
    if (name.isEmpty() || Character.isUnicodeIdentifierPart(name.charAt(0))) {
      return createAtom(name + "(" + printList(operands) + ")");
    }
    List<String> atoms =
        operands.stream().map(operand -> printFragment(operand).parenthesizeBelow(ATOM)).toList();
    return new SqlFragment(
        atoms.size() == 1 ? name + atoms.getFirst() : String.join(" " + name + " ", atoms), 0);
  }

  private String printAggregate(
      String name, boolean distinct, List<Expr> operands, List<SortKey> order, Expr filter) {
    return name
        + (distinct ? "(DISTINCT " : "(")
        + (operands.isEmpty() && name.equals("count") ? "*" : printList(operands))
        + (order.isEmpty() ? ")" : " " + printOrderBy(order) + ")")
        + (filter.equals(Literal.TRUE) ? "" : " FILTER (WHERE " + print(filter) + ")");
  }

  private String printOver(Expr.Window window) {
    StringJoiner text = new StringJoiner(" ", " OVER (", ")");
    if (!window.partition().isEmpty()) {
      text.add("PARTITION BY " + printList(window.partition()));
    }
    if (!window.order().isEmpty()) {
      text.add(printOrderBy(window.order()));
    }
    Frame frame = window.frame();
    if (!frame.equals(Frame.DEFAULT)) {
      text.add(frame.unit() + " BETWEEN " + frame.start() + " AND " + frame.end());
      if (!frame.exclude().isEmpty()) {
        text.add("EXCLUDE " + frame.exclude());
      }
    }
    return text.toString();
  }

  final String printOrderBy(List<SortKey> order) {
    return order.stream().map(this::printSortKey).collect(joining(", ", "ORDER BY ", ""));
  }

  final String printSortKey(SortKey key) {
    String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
    return printKey(key.expr())
        + (key.descending() ? " DESC" : "")
        + (key.nullsFirst() == key.descending() ? nulls : "");
  }

  /** Prints a term of GROUP BY or ORDER BY. */
  String printKey(Expr expr) {
    return print(expr);
  }
}
