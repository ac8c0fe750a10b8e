package dev.relmatch.sql.print;

import com.google.common.base.Ascii;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Some;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.schema.Column;
import java.util.List;
import java.util.StringJoiner;

/**
 * Prints expressions so that SQLite applies no implicit conversion: a plan's comparisons apply
 * none, while SQLite's apply the affinity and collation of their operands.
 */
final class SqliteExprPrinter extends ExprPrinter {
  /**
   * SQLite rejects expression trees deeper than 1,000, and each operator of a chain adds a level.
   */
  private static final int MAX_CHAIN_LENGTH = 64;

  SqliteExprPrinter(SourceNames names, PlanPrinter planPrinter) {
    super(names, planPrinter);
  }

  @Override
  SqlFragment printFragment(Expr expr) {
    Column column = names.findBaseColumn(expr);
    SqlFragment fragment = super.printFragment(expr);
    if (inheritsNestedCollation(expr)) {
      return createAtom("(" + fragment.parenthesizeBelow(ATOM) + " COLLATE BINARY)");
    }
    // A function's result has no implicit collation.
    return column == null || column.collation().isEmpty()
        ? fragment
        : createAtom("coalesce(" + fragment.text() + ", NULL)");
  }

  @Override
  SqlFragment printCall(Call call) {
    if (call.op() == Op.COERCE) {
      return printCoercion(call.name(), printFragment(call.getOperand(0)).parenthesizeBelow(ATOM));
    }
    if (call.op() == Op.DIVIDE
        && call.type().isReal()
        && call.operands().stream().noneMatch(operand -> operand.type().isReal())) {
      Expr real = new Call(Op.CAST, "real", List.of(call.getOperand(0)), Type.REAL);
      return printChain(" / ", MULTIPLICATIVE, List.of(real, call.getOperand(1)));
    }
    return super.printCall(call);
  }

  /** SQLite gives an expression the collation of any COLLATE inside it, even in a condition. */
  private static boolean inheritsNestedCollation(Expr expr) {
    return expr instanceof Call call
        && call.op() != Op.COLLATE
        && !call.type().isNumeric()
        && Exprs.contains(call, node -> Exprs.isCallOf(node, Op.COLLATE));
  }

  @Override
  boolean isDefaultCollation(String collation) {
    return false;
  }

  private static SqlFragment printCoercion(String affinity, String value) {
    String cast = "CAST(" + value + " AS " + Ascii.toUpperCase(affinity) + ")";
    String conversionCondition =
        affinity.equals("text")
            ? "typeof(" + value + ") IN ('integer', 'real')"
            : cast + " = +" + value;
    return createAtom(
        "CASE WHEN " + conversionCondition + " THEN " + cast + " ELSE " + value + " END");
  }

  @Override
  SqlFragment printChain(String symbol, int precedence, List<Expr> operands) {
    if (precedence > AND || operands.size() <= MAX_CHAIN_LENGTH) {
      return super.printChain(symbol, precedence, operands);
    }
    int midpoint = operands.size() / 2;
    return new SqlFragment(
        printChain(symbol, precedence, operands.subList(0, midpoint)).parenthesizeBelow(ATOM)
            + symbol
            + printChain(symbol, precedence, operands.subList(midpoint, operands.size()))
                .parenthesizeBelow(ATOM),
        precedence);
  }

  @Override
  SqlFragment printComparison(String symbol, Call call) {
    if (needsNoAffinityConversion(call.getOperand(0), call.getOperand(1))) {
      return super.printComparison(symbol, call);
    }
    return new SqlFragment(
        printWithoutAffinity(call.getOperand(0))
            + " "
            + symbol
            + " "
            + printWithoutAffinity(call.getOperand(1)),
        COMPARISON);
  }

  private boolean needsNoAffinityConversion(Expr left, Expr right) {
    return (left.type().isNumeric() && right.type().isNumeric())
        || (isTextWithoutNumericAffinity(left) && isTextWithoutNumericAffinity(right));
  }

  /** Text with no numeric affinity, which a date column has. */
  private boolean isTextWithoutNumericAffinity(Expr expr) {
    if (!expr.type().isText() || !hasAffinity(expr)) {
      return expr.type().isText();
    }
    Column column = names.findBaseColumn(expr);
    String declaredType = column == null ? "" : Ascii.toLowerCase(column.declaredType());
    return (declaredType.contains("char") || declaredType.contains("text"))
        && !declaredType.contains("int");
  }

  private static boolean hasAffinity(Expr expr) {
    return expr instanceof Expr.ColumnRef
        || expr instanceof Expr.Scalar
        || Exprs.isCallOf(expr, Op.CAST)
        || Exprs.isCallOf(expr, Op.COLLATE);
  }

  /** Prints {@code expr} with its affinity removed by a unary plus. */
  private String printWithoutAffinity(Expr expr) {
    return hasAffinity(expr)
        ? "+" + printFragment(expr).parenthesizeBelow(ATOM)
        : printOperand(expr);
  }

  @Override
  SqlFragment printLike(Call call, String negationPrefix) {
    if (call.name().equals("nocase")) {
      return super.printLike(call, negationPrefix);
    }
    return new SqlFragment(
        negationPrefix + printFunction("like_case", call.operands()).text(), NOT);
  }

  @Override
  SqlFragment printSome(Some some, String negationPrefix) {
    List<Expr> operands = some.operands();
    if (some.comparison() == Op.EQ
        && operands.size() == 1
        && some.plan() instanceof Select select
        && needsNoAffinityConversion(operands.getFirst(), select.outputs().getFirst())) {
      return super.printSome(some, negationPrefix);
    }
    List<String> columns = SourceNames.generateColumnNames(some.plan());
    String from = " FROM (" + planPrinter.printPlan(some.plan(), columns) + ")";
    if (some.comparison() != Op.EQ) {
      return printQuantifiedComparison(
          printWithoutAffinity(operands.getFirst()), some.comparison(), from);
    }
    StringJoiner left = new StringJoiner(", ", "(", ") ");
    operands.forEach(operand -> left.add(printWithoutAffinity(operand)));
    return new SqlFragment(
        left + negationPrefix + "IN (SELECT +" + String.join(", +", columns) + from + ")",
        COMPARISON);
  }

  /**
   * Compares with the subquery's min and max, which keeps an aggregate in {@code value} out of the
   * subquery.
   */
  private static SqlFragment printQuantifiedComparison(String value, Op comparison, String from) {
    String comparisonPrefix = value + " " + getSymbol(comparison);
    String minComparison = comparisonPrefix + " (SELECT min(c0)" + from + ")";
    String maxComparison = comparisonPrefix + " (SELECT max(c0)" + from + ")";
    String condition =
        switch (comparison) {
          case GT, GE -> minComparison;
          case LT, LE -> maxComparison;
          default -> minComparison + " OR " + maxComparison;
        };
    return createAtom(
        ("CASE WHEN " + condition + " THEN 1")
            + (" WHEN EXISTS (SELECT 1" + from + " WHERE c0 IS NULL) THEN NULL")
            + (" WHEN " + value + " IS NULL AND EXISTS (SELECT 1" + from + ") THEN NULL")
            + " ELSE 0 END");
  }

  /** Wraps a constant, which SQLite would interpret as an output column ordinal. */
  @Override
  String printKey(Expr expr) {
    boolean constant =
        !Exprs.contains(expr, node -> !(node instanceof Expr.Literal || node instanceof Call));
    return constant ? "coalesce(" + print(expr) + ", NULL)" : print(expr);
  }
}
