package dev.relmatch.grammar;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;

/** An unsigned numeric literal that retains its source text. Exact unless it has an exponent. */
public final class RawNumericLiteral extends SqlNumericLiteral {
  private final String text;

  private RawNumericLiteral(String text, BigDecimal value, boolean exact, SqlParserPos position) {
    super(value, value.precision(), value.scale(), exact, position);
    this.text = text;
  }

  static RawNumericLiteral of(String sourceText, SqlParserPos position) {
    String text = sourceText.replace("_", "");
    if (text.startsWith("0x") || text.startsWith("0X")) {
      BigDecimal value = new BigDecimal(new BigInteger(text.substring(2), 16));
      return new RawNumericLiteral(text, value, true, position);
    }
    boolean exact = text.indexOf('e') < 0 && text.indexOf('E') < 0;
    return new RawNumericLiteral(text, new BigDecimal(text), exact, position);
  }

  /**
   * Returns the source text without digit separators: {@code 1}, {@code 1.}, {@code 1e3}, {@code
   * 0x1F}.
   */
  public String getText() {
    return text;
  }

  @Override
  public String toValue() {
    return text;
  }
}
