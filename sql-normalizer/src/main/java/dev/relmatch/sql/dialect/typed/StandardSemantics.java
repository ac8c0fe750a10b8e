package dev.relmatch.sql.dialect.typed;

import dev.relmatch.sql.dialect.DateTruncation;
import dev.relmatch.sql.dialect.Semantics;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the canonical rules may assume of every typed dialect. */
public class StandardSemantics implements Semantics {
  @Override
  public boolean isValuePreservingCast(String target, Type type) {
    return switch (target) {
      case "smallint", "integer", "bigint" -> type.isInteger() && failsOnCastOverflow();
      case "numeric" -> type.isInteger() || type.isDecimal();
      // A cast of a float to double changes the precision of the arithmetic around it.
      case "text" -> type.isText() && !(type instanceof Type.TextType text && text.padded());
      default -> false;
    };
  }

  /** Whether an integer cast fails on overflow instead of wrapping around. */
  protected boolean failsOnCastOverflow() {
    return true;
  }

  @Override
  public @Nullable DateTruncation findTruncation(Call call) {
    if (call.op() == Op.CAST && call.type().isDate() && call.getOperand(0).type().isTimestamp()) {
      return new DateTruncation(call.getOperand(0), "day", DateTruncation.Encoding.START);
    }
    return call.function().equals(DateTimeFunctions.DATE_TRUNC)
            && call.operands().size() == 2
            && call.getOperand(0) instanceof Literal(String unit, _)
            && List.of("day", "week", "month", "quarter", "year").contains(unit)
        ? new DateTruncation(call.getOperand(1), unit, DateTruncation.Encoding.START)
        : null;
  }

  @Override
  public boolean truncatesMonotonically(String declaredType) {
    return true;
  }

  @Override
  public boolean averagesDoublesBySum() {
    return true;
  }

  /**
   * Recognizes a {@code date_format} call whose format is {@code monthFormat} or {@code dayFormat}.
   */
  protected static @Nullable DateTruncation findFormattedPeriod(
      Call call, String monthFormat, String dayFormat) {
    return call.function().equals(CoreFunctions.DATE_FORMAT)
            && call.operands().size() == 2
            && call.getOperand(1) instanceof Literal(String format, _)
            && (format.equals(monthFormat) || format.equals(dayFormat))
        ? new DateTruncation(
            call.getOperand(0),
            format.equals(dayFormat) ? "day" : "month",
            DateTruncation.Encoding.ISO_TEXT)
        : null;
  }
}
