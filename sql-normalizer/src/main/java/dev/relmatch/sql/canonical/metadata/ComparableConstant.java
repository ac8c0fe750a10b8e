package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.dialect.Semantics;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A constant in the total order of values: numbers first, then text by code point. */
public record ComparableConstant(@Nullable BigDecimal number, String text, Literal literal)
    implements Comparable<ComparableConstant> {
  private static final double MAX_EXACT_DOUBLE = 0x1p53;
  private static final int DATE_LENGTH = "2000-01-01".length();

  /** Returns null for NULL and for constants whose equality cannot be decided from the literal. */
  public static @Nullable ComparableConstant of(Expr expr) {
    if (!(expr instanceof Literal literal)) {
      return null;
    }
    return switch (literal.value()) {
      case Long integer -> new ComparableConstant(BigDecimal.valueOf(integer), "", literal);
      case Double real when Math.abs(real) < MAX_EXACT_DOUBLE ->
          new ComparableConstant(BigDecimal.valueOf(real), "", literal);
      case BigDecimal decimal -> new ComparableConstant(decimal, "", literal);
      case String text
          when literal.type().isText()
              || (literal.type().isDate() && text.length() == DATE_LENGTH) ->
          new ComparableConstant(null, text, literal);
      case null, default -> null;
    };
  }

  static ComparableConstant of(long value) {
    return new ComparableConstant(BigDecimal.valueOf(value), "", Literal.of(value));
  }

  static ComparableConstant of(String value) {
    return new ComparableConstant(null, value, Literal.of(value));
  }

  /**
   * Whether the engine's comparison of {@code term} with this constant by {@code op} agrees with
   * {@link #compareTo}.
   */
  public boolean isComparableWith(Expr term, Op op, Semantics semantics) {
    if (Exprs.isCallOf(term, Op.COLLATE)) {
      return false;
    }
    if (semantics.isDynamicallyTyped()) {
      return true;
    }
    if (number != null) {
      return term.type().isNumeric();
    }
    return term.type().hasSameFamily(literal.type())
        && (op == Op.EQ || op == Op.NE || term.type().isDate() || semantics.sortsTextByBytes());
  }

  @Override
  public int compareTo(ComparableConstant other) {
    if (number != null && other.number != null) {
      return number.compareTo(other.number);
    }
    if (number != null || other.number != null) {
      return number != null ? -1 : 1;
    }
    for (int index = 0; index < text.length() && index < other.text.length(); index++) {
      if (text.charAt(index) != other.text.charAt(index)) {
        return Integer.compare(text.codePointAt(index), other.text.codePointAt(index));
      }
    }
    return Integer.compare(text.length(), other.text.length());
  }
}
