package dev.relmatch.sql.canonical.rule.text;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Logic;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops case conversions that a LIKE ignores, and a LIKE that needs no matching.
 *
 * <pre>
 * WHERE LOWER(species) LIKE '%Fern%'
 * WHERE species LIKE '%fern%'
 * </pre>
 *
 * <p>LOWER and the LIKE must fold the same letters. A pattern without wildcards is an equality only
 * if it is case-sensitive or has no letters. Every form propagates NULL.
 */
public final class SimplifyLike implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call)
        || call.op() != Op.LIKE
        || call.operands().size() != 2
        || !call.name().equals("nocase")
        || !context.getSemantics().foldsAsciiCaseOnly()) {
      return null;
    }
    Expr value = stripCaseConversion(call.getOperand(0));
    Expr pattern = stripCaseConversion(call.getOperand(1));
    if (pattern instanceof Literal literal
        && literal.type().isText()
        && literal.value() instanceof String text) {
      String lower = CharMatcher.is('%').collapseFrom(Ascii.toLowerCase(text), '%');
      if (value.type().isText() && context.getSession().isForProof()) {
        if (text.equals("%") && context.inFilter()) {
          return Logic.createIsNotNull(value);
        }
        if (CharMatcher.anyOf("%_").matchesNoneOf(text)) {
          return lower.equals(Ascii.toUpperCase(text))
              ? Logic.createEquals(value, pattern)
              : Logic.createEquals(
                  FunctionProperties.createCall(CoreFunctions.LOWER, Type.TEXT, value),
                  Literal.of(lower));
        }
      }
      pattern = context.getSession().isForProof() ? Literal.of(lower) : pattern;
    }
    List<Expr> operands = List.of(value, pattern);
    return context.getOrder().areEqual(operands, call.operands())
        ? null
        : new Call(Op.LIKE, call.name(), operands, Type.BOOLEAN);
  }

  private static Expr stripCaseConversion(Expr expr) {
    boolean convertsCase =
        FunctionProperties.isCallTo(expr, CoreFunctions.LOWER)
            || FunctionProperties.isCallTo(expr, CoreFunctions.UPPER);
    return convertsCase && !Exprs.getChildren(expr).getFirst().type().isBlob()
        ? Exprs.getChildren(expr).getFirst()
        : expr;
  }
}
