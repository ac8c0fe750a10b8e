package dev.relmatch.sql.canonical.rule.text;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.Restriction;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Canonicalizes case-insensitive text comparisons and searches.
 *
 * <pre>
 * WHERE UPPER(species) = 'FERN' AND INSTR(LOWER(colour), 'red') > 0
 * WHERE species = 'fern' COLLATE NOCASE AND colour LIKE '%red%'
 * </pre>
 *
 * <p>All forms must fold the same letters, and a constant must already be in the case that it is
 * compared in. Every form propagates NULL.
 */
public final class UnifyCaseFolding implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (expr instanceof Call like
        && like.op() == Op.LIKE
        && context.getSemantics().lowercasesOperandsOfIlike()) {
      return expandIlike(like);
    }
    if (!(expr instanceof Call call)
        || !call.op().isComparison()
        || !context.getSemantics().foldsAsciiCaseOnly()) {
      return null;
    }
    if (call.getOperand(0) instanceof Call search
        && FunctionProperties.isCallTo(search, CoreFunctions.INSTR)) {
      return convertInstrToLike(call, search, context);
    }
    if (call.op() != Op.EQ && call.op() != Op.NE) {
      return null;
    }
    for (FunctionDefinition foldFunction : List.of(CoreFunctions.LOWER, CoreFunctions.UPPER)) {
      Expr left = stripCaseConversion(call.getOperand(0), foldFunction);
      Expr right = stripCaseConversion(call.getOperand(1), foldFunction);
      if (left != null && right != null && !(left instanceof Literal)) {
        return Exprs.createPredicate(call.op(), collateNocase(left), collateNocase(right));
      }
    }
    return null;
  }

  private static @Nullable Expr expandIlike(Call like) {
    return like.name().isEmpty()
            || (like.operands().size() > 2 && !like.getOperand(2).equals(Literal.of("\\")))
            || Exprs.contains(like, node -> Exprs.isCallOf(node, Op.COLLATE))
        ? null
        : new Call(
            Op.LIKE,
            "",
            PlanTrees.concat(
                Exprs.map(
                    like.operands().subList(0, 2),
                    operand ->
                        FunctionProperties.createCall(CoreFunctions.LOWER, Type.TEXT, operand)),
                like.operands().subList(2, like.operands().size())),
            like.type());
  }

  private static @Nullable Expr convertInstrToLike(
      Call comparison, Call search, ExprRuleContext context) {
    Restriction position = Restriction.of(comparison, context.getSession());
    if (position == null
        || !(search.getOperand(1) instanceof Literal substring)
        || !(substring.value() instanceof String text)) {
      return null;
    }
    Expr searchedText = search.getOperand(0);
    boolean lower = stripCaseConversion(substring, CoreFunctions.LOWER) != null;
    boolean upper = stripCaseConversion(substring, CoreFunctions.UPPER) != null;
    boolean ignoresCase =
        FunctionProperties.isCallTo(searchedText, CoreFunctions.LOWER)
            ? lower
            : FunctionProperties.isCallTo(searchedText, CoreFunctions.UPPER)
                ? upper
                : lower && upper;
    if (!ignoresCase
        || !searchedText.type().isText()
        || CharMatcher.anyOf("%_").matchesAnyOf(text)) {
      return null;
    }
    Expr like =
        new Call(
            Op.LIKE, "nocase", List.of(searchedText, Literal.of("%" + text + "%")), Type.BOOLEAN);
    if (position.values().containsOnlyCount(0, Long.MAX_VALUE)) {
      return Exprs.createNot(like);
    }
    return position.values().complement().containsOnlyCount(0, Long.MAX_VALUE) ? like : null;
  }

  /**
   * Returns an operand that {@code foldFunction} maps to {@code expr}, or null if there is none.
   */
  private static @Nullable Expr stripCaseConversion(Expr expr, FunctionDefinition foldFunction) {
    if (expr instanceof Literal literal
        && literal.type().isText()
        && literal.value() instanceof String text) {
      return text.equals(
              foldFunction.equals(CoreFunctions.LOWER)
                  ? Ascii.toLowerCase(text)
                  : Ascii.toUpperCase(text))
          ? expr
          : null;
    }
    return expr instanceof Call call
            && FunctionProperties.isCallTo(call, foldFunction)
            && call.getOperand(0).type().isText()
        ? call.getOperand(0)
        : null;
  }

  private static Expr collateNocase(Expr text) {
    return new Call(Op.COLLATE, "nocase", List.of(text), Type.TEXT);
  }
}
