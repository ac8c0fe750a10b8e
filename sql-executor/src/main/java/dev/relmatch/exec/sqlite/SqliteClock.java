package dev.relmatch.exec.sqlite;

import com.google.common.base.Ascii;
import dev.relmatch.exec.sandbox.Sandbox;
import dev.relmatch.sql.syntax.Token;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;

/**
 * A settable clock. SQLite has no clock hook, so CURRENT_DATE and similar functions are redefined,
 * and the time value of each date function is wrapped in a function that resolves {@code 'now'}.
 */
final class SqliteClock {
  private static final String CLOCK_CALL_PREFIX = "relmatch_clock(";

  /** The position of the time value among the operands of each date function. */
  private static final Map<String, Integer> TIME_OPERAND_INDEXES =
      Map.of(
          "date",
          0,
          "time",
          0,
          "datetime",
          0,
          "julianday",
          0,
          "unixepoch",
          0,
          "timediff",
          0,
          "strftime",
          1);

  private String now = formatTimestamp(Sandbox.DEFAULT_CLOCK);
  private long readCount;

  SqliteClock(RestrictedConnection connection) throws SQLException {
    defineFunction(connection, "current_date", 0, _ -> readTime().substring(0, 10));
    defineFunction(connection, "current_time", 0, _ -> readTime().substring(11));
    defineFunction(connection, "current_timestamp", 0, _ -> readTime());
    defineFunction(
        connection, "relmatch_clock", 1, operands -> resolveTimeValue(operands.getFirst()));
  }

  private static void defineFunction(
      RestrictedConnection connection, String name, int arity, JavaFunction function)
      throws SQLException {
    connection.defineFunction(
        name, arity, Function.FLAG_DETERMINISTIC, new FunctionAdapter(function));
  }

  void setTime(LocalDateTime time) {
    now = formatTimestamp(time);
  }

  /** The number of clock reads so far. */
  long getReadCount() {
    return readCount;
  }

  private String readTime() {
    readCount++;
    return now;
  }

  private @Nullable Object resolveTimeValue(@Nullable Object time) {
    return time instanceof String text && Ascii.equalsIgnoreCase(text, "now") ? readTime() : time;
  }

  private static String formatTimestamp(LocalDateTime time) {
    String text = time.truncatedTo(ChronoUnit.SECONDS).toString().replace('T', ' ');
    return time.getSecond() == 0 ? text + ":00" : text;
  }

  /** Rewrites a valid statement to read this clock instead of the system clock. */
  static String rewriteClockReads(TokenizedQuery text) {
    if (Collections.disjoint(text.names, TIME_OPERAND_INDEXES.keySet())) {
      return text.sql;
    }
    StringBuilder sql = new StringBuilder();
    Deque<CallFrame> calls = new ArrayDeque<>();
    int copiedOffset = 0;
    for (int index = 1; index < text.tokens.size(); index++) {
      Token token = text.tokens.get(index);
      Token previous = text.tokens.get(index - 1);
      sql.append(text.sql, copiedOffset, token.start());
      copiedOffset = token.start();
      CallFrame call = calls.peek();
      if (call != null && (token.is(",") || token.is(")"))) {
        sql.append(call.endOperand(previous.is("("), token.is(")")));
      } else if (call != null && (previous.is("(") || previous.is(","))) {
        sql.append(call.startOperand());
      }
      if (token.is("(")) {
        boolean isCall =
            previous.isName()
                && !text.isTokenAt(index - 2, "AS")
                && !text.startsCteColumnList(index);
        calls.push(new CallFrame(isCall ? Ascii.toLowerCase(previous.value()) : ""));
      } else if (token.is(")")) {
        calls.poll();
      }
    }
    return sql.append(text.sql, copiedOffset, text.sql.length()).toString();
  }

  /** An unclosed parenthesis, and the state for wrapping its operands. */
  private static final class CallFrame {
    private final int timeOperandIndex;
    private final boolean takesTwoTimes;
    private int operandIndex;
    private boolean isOperandWrapped;

    CallFrame(String function) {
      timeOperandIndex = TIME_OPERAND_INDEXES.getOrDefault(function, -1);
      takesTwoTimes = function.equals("timediff");
    }

    String startOperand() {
      isOperandWrapped = operandIndex == timeOperandIndex || takesTwoTimes;
      return isOperandWrapped ? CLOCK_CALL_PREFIX : "";
    }

    String endOperand(boolean isOperandEmpty, boolean last) {
      operandIndex += isOperandEmpty ? 0 : 1;
      String end = isOperandWrapped ? ")" : "";
      isOperandWrapped = false;
      // An omitted time value defaults to 'now'.
      return last && operandIndex == timeOperandIndex
          ? (isOperandEmpty ? "" : ", ") + CLOCK_CALL_PREFIX + "'now')"
          : end;
    }
  }
}
