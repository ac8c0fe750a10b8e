package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Exists;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Some;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Type;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Three-valued logic on expressions, without any knowledge of the data. */
public final class Logic {
  private Logic() {}

  /** The condition that is true where this one is false, and NULL where it is NULL. */
  public static Expr negate(Expr expr) {
    if (expr instanceof Literal literal) {
      return literal.value() == null ? literal : toLiteral(PlanTrees.isInteger(literal, 0));
    }
    if (!(expr instanceof Call call)) {
      return Exprs.createNot(expr);
    }
    if (call.op().isComparison()) {
      return new Call(call.op().getNegated(), call.name(), call.operands(), Type.BOOLEAN);
    }
    return switch (call.op()) {
      case NOT -> call.getOperand(0);
      case AND -> Exprs.createOr(Exprs.map(call.operands(), Logic::negate));
      case OR -> Exprs.createAnd(Exprs.map(call.operands(), Logic::negate));
      default -> Exprs.createNot(expr);
    };
  }

  /** The condition that is true where this one is false or NULL, and false elsewhere. */
  public static Expr createIsNotTrue(Expr expr) {
    return Exprs.createNot(Exprs.createPredicate(Op.IS, expr, Literal.TRUE));
  }

  public static Literal toLiteral(boolean value) {
    return value ? Literal.TRUE : Literal.FALSE;
  }

  public static Expr createAnd(Expr left, Expr right) {
    return Exprs.createPredicate(Op.AND, left, right);
  }

  public static Expr createOr(Expr left, Expr right) {
    return Exprs.createPredicate(Op.OR, left, right);
  }

  public static Expr createEquals(Expr left, Expr right) {
    return Exprs.createPredicate(Op.EQ, left, right);
  }

  public static Expr createIsNull(Expr expr) {
    return Exprs.createPredicate(Op.IS_NULL, expr);
  }

  public static Expr createIsNotNull(Expr expr) {
    return Exprs.createNot(createIsNull(expr));
  }

  /** {@code CASE WHEN condition THEN value ELSE otherwise END}. */
  public static Expr createCase(Expr condition, Expr value, Expr elseValue, Type type) {
    return new Call(Op.CASE, "", List.of(condition, value, elseValue), type);
  }

  /** The {@code x} of {@code NOT x}. */
  public static @Nullable Expr getNotOperand(Expr expr) {
    return expr instanceof Call call && call.op() == Op.NOT ? call.getOperand(0) : null;
  }

  /** The {@code x} of {@code x IS NULL}. */
  public static @Nullable Expr getIsNullOperand(@Nullable Expr expr) {
    return expr instanceof Call call && call.op() == Op.IS_NULL ? call.getOperand(0) : null;
  }

  /** Whether {@code expr} is NULL whenever the nodes matching {@code isAssumedNull} are. */
  public static boolean propagatesNull(Expr expr, Predicate<Expr> isAssumedNull) {
    if (isAssumedNull.test(expr) || PlanTrees.isNull(expr)) {
      return true;
    }
    if (expr instanceof Call call && FunctionProperties.isStrict(call)) {
      for (Expr operand : call.operands()) {
        if (propagatesNull(operand, isAssumedNull)) {
          return true;
        }
      }
    }
    if (expr instanceof Call call && (call.op() == Op.CASE || call.op() == Op.COALESCE)) {
      int lastIndex = call.operands().size() - 1;
      for (int index = 0; index <= lastIndex; index++) {
        boolean isValue = call.op() == Op.COALESCE || index % 2 == 1 || index == lastIndex;
        if (isValue && !propagatesNull(call.getOperand(index), isAssumedNull)) {
          return false;
        }
      }
      return true;
    }
    return false;
  }

  /**
   * Whether {@code condition} cannot be true while the nodes matching {@code isAssumedNull} are
   * NULL.
   */
  public static boolean rejectsNulls(Expr condition, Predicate<Expr> isAssumedNull) {
    return switch (condition) {
      case Call call when call.op() == Op.AND -> anyRejectsNulls(call.operands(), isAssumedNull);
      case Call call when call.op() == Op.OR ->
          call.operands().stream().allMatch(operand -> rejectsNulls(operand, isAssumedNull));
      case Some some -> propagatesNull(some.operands().getFirst(), isAssumedNull);
      case Exists(Select select) ->
          !QueryBlocks.isScalarAggregate(select)
              && !QueryBlocks.hasGroupingSets(select)
              && anyRejectsNulls(
                  select.where(),
                  node ->
                      isAssumedNull.test(node)
                          && !PlanTrees.referencesAnySource(
                              PlanTrees.findFreeColumns(node), select.sources()));
      case Call _,
          Exists _,
          Literal _,
          Expr.ColumnRef _,
          Expr.Aggregate _,
          Expr.Window _,
          Expr.Scalar _,
          Expr.Lambda _,
          Expr.LambdaParameter _ -> {
        Expr nullTestOperand = getIsNullOperand(getNotOperand(condition));
        yield propagatesNull(nullTestOperand == null ? condition : nullTestOperand, isAssumedNull);
      }
    };
  }

  public static boolean anyRejectsNulls(List<Expr> conjuncts, Predicate<Expr> isAssumedNull) {
    for (Expr conjunct : conjuncts) {
      if (rejectsNulls(conjunct, isAssumedNull)) {
        return true;
      }
    }
    return false;
  }
}
