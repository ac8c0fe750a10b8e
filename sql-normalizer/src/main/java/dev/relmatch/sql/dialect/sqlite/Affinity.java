package dev.relmatch.sql.dialect.sqlite;

import com.google.common.base.Ascii;
import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.dialect.NumberParser;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The type affinity that SQLite applies to a value or to the other operand of its comparison.
 *
 * @param kinds several for a column of a compound query, where the affinity depends on the query
 *     plan
 * @param numericStable whether the value is never numeric text, so that numeric affinity does not
 *     change it
 */
record Affinity(Set<Kind> kinds, boolean numericStable) implements BoundValue.Detail {
  /** INTEGER, REAL and NUMERIC affinity are equivalent in comparisons. */
  enum Kind {
    NONE,
    BLOB,
    TEXT,
    NUMERIC
  }

  static final Affinity NONE = new Affinity(Set.of(Kind.NONE), false);
  static final Affinity NUMERIC_STABLE = new Affinity(Set.of(Kind.NONE), true);

  static Affinity of(BoundValue value) {
    return value.detail() instanceof Affinity affinity ? affinity : NONE;
  }

  /**
   * Returns the affinity of a column or cast; {@code storageClass} is a result of {@link
   * #getStorageClass}.
   */
  static Affinity ofStorageClass(String storageClass) {
    return switch (storageClass) {
      case "text" -> new Affinity(Set.of(Kind.TEXT), false);
      case "blob" -> new Affinity(Set.of(Kind.BLOB), false);
      default -> new Affinity(Set.of(Kind.NUMERIC), true);
    };
  }

  /** Maps {@code declaredType} to one of SQLite's five types. */
  static String getStorageClass(String declaredType) {
    String name = Ascii.toLowerCase(declaredType);
    if (name.contains("int")) {
      return "integer";
    }
    if (name.contains("char") || name.contains("clob") || name.contains("text")) {
      return "text";
    }
    if (name.isEmpty() || name.contains("blob")) {
      return "blob";
    }
    return name.contains("real") || name.contains("floa") || name.contains("doub")
        ? "real"
        : "numeric";
  }

  /** Whether numeric affinity leaves {@code value} unchanged. */
  static boolean isNumericStable(BoundValue value) {
    String text = value.getStringLiteral();
    if (text != null) {
      return NumberParser.parse(text) == null;
    }
    return of(value).numericStable
        || value.isNull()
        || value.getType().isNumeric()
        || value.getType().isBlob();
  }

  /** Returns {@code value} without its affinity, preserving {@code numericStable}. */
  static BoundValue stripAffinity(BoundValue value) {
    return value.withDetail(of(value).numericStable ? NUMERIC_STABLE : NONE);
  }

  /** The affinity that a comparison applies to both of its sides. */
  static Kind getComparisonAffinity(Kind left, Kind right) {
    if (left == Kind.NUMERIC || right == Kind.NUMERIC) {
      return Kind.NUMERIC;
    }
    return left == Kind.NONE ? right : right == Kind.NONE ? left : Kind.BLOB;
  }

  /** The value after the affinity has been applied. */
  static Expr applyAffinity(Kind kind, BoundValue value) {
    Expr expr = value.expr();
    if (kind == Kind.NUMERIC && !isNumericStable(value)) {
      String text = value.getStringLiteral();
      Literal number = text == null ? null : NumberParser.parse(text);
      return number != null ? number : new Call(Op.COERCE, "numeric", List.of(expr), Type.ANY);
    }
    boolean mayBeNumber = value.getType().isNumeric() || value.getType().isAny();
    if (kind != Kind.TEXT || !mayBeNumber || value.isNull()) {
      return expr;
    }
    String text = expr instanceof Literal literal ? formatNumber(literal.value()) : null;
    Type type = value.getType().isAny() ? Type.ANY : Type.TEXT;
    return text != null ? Literal.of(text) : new Call(Op.COERCE, "text", List.of(expr), type);
  }

  /** Formats {@code number}, or returns null if the format may depend on the SQLite version. */
  private static @Nullable String formatNumber(@Nullable Object number) {
    if (number instanceof Double real) {
      double magnitude = Math.abs(real);
      boolean hasPortableFormat =
          magnitude >= 1e-3 && magnitude < 1e7 && BigDecimal.valueOf(real).precision() <= 12;
      return hasPortableFormat ? real.toString() : null;
    }
    return number instanceof Long ? number.toString() : null;
  }
}
