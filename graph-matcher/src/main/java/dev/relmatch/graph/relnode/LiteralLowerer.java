package dev.relmatch.graph.relnode;

import com.google.common.base.Ascii;
import dev.relmatch.sql.plan.Expr.Literal;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/** Lowers constants. One that Calcite cannot represent becomes a {@link DialectOperator}. */
final class LiteralLowerer {
  private LiteralLowerer() {}

  static RexNode lowerLiteral(Literal literal, RelDataType type, RexBuilder builder) {
    Object value = literal.value();
    if (value == null) {
      return builder.makeNullLiteral(
          type.getSqlTypeName() == SqlTypeName.ANY
              ? builder.getTypeFactory().createSqlType(SqlTypeName.NULL)
              : type);
    }
    RexLiteral lowered =
        switch (value) {
          case Long number when type.getSqlTypeName() == SqlTypeName.BOOLEAN ->
              builder.makeLiteral(number != 0);
          case Long number -> builder.makeExactLiteral(BigDecimal.valueOf(number));
          case Double number ->
              builder.makeApproxLiteral(
                  number, builder.getTypeFactory().createSqlType(SqlTypeName.DOUBLE));
          case BigDecimal number -> lowerDecimal(number, builder);
          default -> lowerText(value.toString(), type, builder);
        };
    return lowered != null ? lowered : createOpaqueLiteral(value.toString(), type, builder);
  }

  static RexNode createOpaqueLiteral(String text, RelDataType type, RexBuilder builder) {
    return builder.makeCall(
        type, new DialectOperator(DialectOperator.LITERAL, text, type, true), List.of());
  }

  private static @Nullable RexLiteral lowerDecimal(BigDecimal number, RexBuilder builder) {
    int scale = Math.max(0, number.scale());
    long precision = Math.max(1, (long) number.precision() - number.scale()) + scale;
    return precision > CalciteTypeFactory.MAX_DECIMAL_PRECISION
        ? null
        : builder.makeExactLiteral(
            number,
            builder.getTypeFactory().createSqlType(SqlTypeName.DECIMAL, (int) precision, scale));
  }

  private static @Nullable RexLiteral lowerText(String text, RelDataType type, RexBuilder builder) {
    try {
      return switch (type.getSqlTypeName()) {
        case CHAR, VARCHAR ->
            StandardCharsets.UTF_8.newEncoder().canEncode(text) ? builder.makeLiteral(text) : null;
        case DATE -> builder.makeDateLiteral(new DateString(text));
        case TIME -> builder.makeTimeLiteral(new TimeString(text), countFractionDigits(text));
        case TIMESTAMP ->
            builder.makeTimestampLiteral(new TimestampString(text), countFractionDigits(text));
        case VARBINARY -> builder.makeBinaryLiteral(ByteString.of(Ascii.toLowerCase(text), 16));
        default -> null;
      };
    } catch (IllegalArgumentException _) {
      // Engines accept dates that Calcite does not, such as 0000-00-00 and infinity.
      return null;
    }
  }

  private static int countFractionDigits(String time) {
    return time.contains(".") ? time.length() - time.indexOf('.') - 1 : 0;
  }
}
