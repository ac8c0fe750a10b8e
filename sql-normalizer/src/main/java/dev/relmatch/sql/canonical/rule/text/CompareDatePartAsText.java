package dev.relmatch.sql.canonical.rule.text;

import com.google.common.base.Strings;
import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.IsoDates;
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
 * Turns a numeric comparison of a date part into a text comparison.
 *
 * <pre>
 * WHERE CAST(strftime('%Y', picked_on) AS INTEGER) = 2021
 * WHERE strftime('%Y', picked_on) = '2021'
 * </pre>
 *
 * <p>The part has a fixed number of digits, so its text sorts as its number does; a negative year
 * sorts first both ways. For a proof, a part in arithmetic gets the cast that the engine implies.
 */
public final class CompareDatePartAsText implements ExprRule {
  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Call call) || !context.getSemantics().isDynamicallyTyped()) {
      return null;
    }
    if (call.op() == Op.ADD || call.op() == Op.SUBTRACT) {
      return context.getSession().isForProof() ? castOperands(call, context) : null;
    }
    if (!call.op().isComparison()
        || !(call.getOperand(0) instanceof Call cast)
        || !isNumericConversion(cast)
        || !(call.getOperand(1) instanceof Literal literal)
        || !(literal.value() instanceof Long number)) {
      return null;
    }
    int digitCount = getDigitCount(cast.getOperand(0), context);
    String text = Strings.padStart(number.toString(), digitCount, '0');
    return number >= 0 && text.length() == digitCount
        ? Exprs.createPredicate(call.op(), cast.getOperand(0), Literal.of(text))
        : null;
  }

  private static boolean isNumericConversion(Call call) {
    return call.op() == Op.CAST
        ? call.type().isNumeric()
        : call.op() == Op.COERCE && call.name().equals("numeric");
  }

  private static @Nullable Expr castOperands(Call call, ExprRuleContext context) {
    List<Expr> operands =
        Exprs.map(
            call.operands(),
            operand ->
                getDigitCount(operand, context) > 0
                    ? new Call(Op.CAST, "integer", List.of(operand), Type.INTEGER)
                    : operand);
    boolean integral = operands.stream().allMatch(operand -> operand.type().isIntegral());
    return context.getOrder().areEqual(operands, call.operands())
        ? null
        : new Call(call.op(), "", operands, integral ? Type.INTEGER : call.type());
  }

  /** Returns the digit count of the date part {@code expr}, or 0 if it is not a date part. */
  private static int getDigitCount(Expr expr, ExprRuleContext context) {
    if (expr instanceof Call call
        && FunctionProperties.isCallTo(call, CoreFunctions.SUBSTR)
        && call.operands().size() == 3) {
      Expr date = call.getOperand(0);
      for (ReadDateAsText.DatePart part : ReadDateAsText.DATE_PARTS) {
        if (part.isNumeric()
            && context.getOrder().areEqual(call, part.extractFrom(date))
            && IsoDates.startsWithIsoDate(date, context.facts())) {
          return part.length();
        }
      }
    }
    return switch (IsoDates.getStrftimeFormat(expr)) {
      case "%Y" -> 4;
      case "%m", "%d", "%H", "%M", "%S" -> 2;
      default -> 0;
    };
  }
}
