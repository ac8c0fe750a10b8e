package dev.relmatch.exec.sqlite;

import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;
import org.sqlite.core.Codes;

/** Lets SQLite call a {@link JavaFunction}. */
final class FunctionAdapter extends Function {
  private final JavaFunction function;

  FunctionAdapter(JavaFunction function) {
    this.function = function;
  }

  @Override
  protected void xFunc() throws SQLException {
    @Nullable Object[] operands = new Object[args()];
    for (int index = 0; index < operands.length; index++) {
      operands[index] = readOperand(index);
    }
    Object value = function.apply(Arrays.asList(operands));
    switch (value) {
      case Long number -> result(number.longValue());
      case Double number -> result(number.doubleValue());
      case String text -> result(text);
      case byte[] bytes -> result(bytes);
      case null, default -> result();
    }
  }

  private @Nullable Object readOperand(int index) throws SQLException {
    return switch (value_type(index)) {
      case Codes.SQLITE_INTEGER -> (Object) value_long(index);
      case Codes.SQLITE_FLOAT -> (Object) value_double(index);
      case Codes.SQLITE_TEXT -> value_text(index);
      case Codes.SQLITE_BLOB -> value_blob(index);
      default -> null;
    };
  }
}
