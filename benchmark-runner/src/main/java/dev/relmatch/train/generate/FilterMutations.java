package dev.relmatch.train.generate;

import static dev.relmatch.train.generate.MutationContext.appendElement;
import static dev.relmatch.train.generate.MutationContext.removeElement;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Select;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** Mutations of a block's conditions and their literals. */
final class FilterMutations {
  private static final List<Op> COMPARISONS = List.of(Op.EQ, Op.NE, Op.LT, Op.GT);

  private FilterMutations() {}

  /** Returns the conjuncts of WHERE and HAVING that are not join conditions. */
  static List<Expr> getFilters(MutationContext context) {
    return Stream.concat(context.select().where().stream(), context.select().having().stream())
        .filter(expr -> !Exprs.isJoinCondition(expr))
        .toList();
  }

  static Optional<Select> replaceColumn(MutationContext context) {
    return context.mutateOneExpr(
        getFilters(context),
        expr -> expr instanceof ColumnRef ref ? context.pickOtherColumn(ref) : Optional.empty());
  }

  static Optional<Select> dropFilter(MutationContext context) {
    Select select = context.select();
    return context
        .pickRandom(getFilters(context))
        .map(e ->
            select
                .withWhere(removeElement(select.where(), e))
                .withHaving(removeElement(select.having(), e)));
  }

  static Optional<Select> addFilter(MutationContext context) {
    Random random = context.random();
    return context
        .pickRandom(context.getColumns())
        .map(column ->
            column.type().isNumeric()
                ? Exprs.createPredicate(
                    MutationContext.chooseElement(COMPARISONS, random),
                    column,
                    Literal.of(random.nextInt(20)))
                : Exprs.createPredicate(Op.EQ, column, Literal.of("yes")))
        .map(filter -> context.select().withWhere(appendElement(context.select().where(), filter)));
  }

  static Optional<Select> replaceOperator(MutationContext context) {
    return context.mutateOneExpr(
        getFilters(context),
        expr ->
            expr instanceof Call call && (call.op().isComparison() || call.op() == Op.LIKE)
                ? Optional.of(replaceOperator(call, context.random()))
                : Optional.empty());
  }

  private static Expr replaceOperator(Call call, Random random) {
    if (call.op() == Op.EQ
        && call.getOperand(1) instanceof Literal literal
        && literal.value() instanceof String text
        && random.nextBoolean()) {
      return withOp(
          Exprs.createPredicate(Op.EQ, call.getOperand(0), Literal.of("%" + text + "%")), Op.LIKE);
    }
    Op sameDirection = call.op() == Op.LE ? Op.LT : call.op() == Op.GE ? Op.GT : call.op();
    return withOp(
        call, MutationContext.chooseElement(removeElement(COMPARISONS, sameDirection), random));
  }

  static Expr withOp(Call call, Op op) {
    return new Call(op, "", call.operands(), call.type());
  }

  static Optional<Select> replaceConnective(MutationContext context) {
    List<Expr> where = context.select().where();
    List<Expr> filters = where.stream().filter(expr -> !Exprs.isJoinCondition(expr)).toList();
    if (filters.size() > 1) {
      List<Expr> remaining = removeElement(removeElement(where, filters.get(0)), filters.get(1));
      return Optional.of(
          context
              .select()
              .withWhere(appendElement(remaining, Exprs.createOr(filters.subList(0, 2)))));
    }
    return context.mutateOneExpr(
        getFilters(context),
        expr ->
            Exprs.isCallOf(expr, Op.OR)
                ? Optional.of(withOp((Call) expr, Op.AND))
                : Optional.empty());
  }

  static Optional<Select> negateFilter(MutationContext context) {
    List<Expr> filters = getFilters(context);
    return context.mutateOneExpr(
        filters,
        expr ->
            Optional.of(
                    Exprs.isCallOf(expr, Op.NOT)
                        ? Exprs.getChildren(expr).getFirst()
                        : Exprs.createNot(expr))
                .filter(_ -> filters.contains(expr)));
  }

  static Optional<Select> mutateBoundary(MutationContext context) {
    return context.mutateOneExpr(expr ->
        expr instanceof Call call && isInequality(call.op())
            ? Optional.of(withOp(call, toggleStrictness(call.op())))
            : Optional.empty());
  }

  static Op toggleStrictness(Op inequality) {
    return inequality.getNegated().getCommuted();
  }

  static boolean isInequality(Op op) {
    return op.isComparison() && op != Op.EQ && op != Op.NE;
  }

  static Optional<Select> replaceLiteral(MutationContext context) {
    return context.mutateOneExpr(
        getFilters(context),
        expr ->
            expr instanceof Literal literal
                    && !literal.type().isBlob()
                    && !literal.type().isBoolean()
                ? mutateValue(literal, context.random())
                : Optional.empty());
  }

  private static Optional<Expr> mutateValue(Literal literal, Random random) {
    return switch (literal.value()) {
      case Long number -> {
        List<Long> candidates = List.of(number + 1, number - 1, number * 10 + 10, number + 7);
        yield Optional.of(Literal.of(MutationContext.chooseElement(candidates, random)));
      }
      case Number number -> Optional.of(Literal.of(number.doubleValue() * 2 + 1));
      case String text -> {
        List<String> candidates =
            List.of(text + "s", text.substring(0, text.length() / 2), "other");
        yield Optional.of(Literal.of(MutationContext.chooseElement(candidates, random)));
      }
      case null, default -> Optional.empty();
    };
  }

  static Optional<Select> toggleLetterCase(MutationContext context) {
    return context.mutateOneExpr(
        getFilters(context),
        expr -> {
          if (expr instanceof Literal literal && literal.value() instanceof String text) {
            String lower = text.toLowerCase(Locale.ROOT);
            return Optional.of(
                Literal.of(lower.equals(text) ? text.toUpperCase(Locale.ROOT) : lower));
          }
          return Optional.empty();
        });
  }
}
