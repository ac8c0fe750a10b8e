package dev.relmatch.sql.dialect.sqlite;

import static dev.relmatch.sql.function.FunctionDefinition.scalar;
import static dev.relmatch.sql.function.FunctionTrait.READS_DATES;
import static dev.relmatch.sql.plan.Type.NUMBER;
import static dev.relmatch.sql.plan.Type.TEXT;

import com.google.common.base.Ascii;
import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.function.UnboundCall;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.List;

/** SQLite's date functions, in which {@code 'now'} or an omitted time value is the current time. */
final class SqliteDateFunctions {
  private static final BoundValue NOW = createNowCall("now");

  static final List<FunctionDefinition> ALL =
      List.of(
          scalar("current_date").boundBy(_ -> createNowCall("date")),
          scalar("current_time").boundBy(_ -> createNowCall("time")),
          scalar("current_timestamp").boundBy(_ -> createNowCall("timestamp")),
          CoreFunctions.DATE_OF.boundBy(SqliteDateFunctions::bindCall),
          CoreFunctions.DATE_OF.renamed("time").boundBy(SqliteDateFunctions::bindCall),
          CoreFunctions.DATE_OF.renamed("datetime").boundBy(SqliteDateFunctions::bindCall),
          CoreFunctions.STRFTIME.boundBy(SqliteDateFunctions::bindCall),
          CoreFunctions.JULIANDAY.boundBy(SqliteDateFunctions::bindCall),
          scalar("unixepoch")
              .returns(NUMBER)
              .with(READS_DATES)
              .boundBy(SqliteDateFunctions::bindCall),
          scalar("timediff")
              .returns(TEXT)
              .with(READS_DATES)
              .boundBy(SqliteDateFunctions::bindCall));

  private SqliteDateFunctions() {}

  private static BoundValue createNowCall(String format) {
    return BoundValue.ofCall(Op.NOW, format, List.of(), Type.TEXT)
        .withDetail(Affinity.NUMERIC_STABLE);
  }

  private static BoundValue bindCall(UnboundCall call) {
    String name = call.function().getName();
    List<BoundValue> originalArguments = call.arguments();
    List<BoundValue> arguments = new ArrayList<>(originalArguments);
    int timeIndex = name.equals("strftime") ? 1 : 0;
    if (arguments.size() == timeIndex) {
      arguments.add(NOW);
    }
    int timeArgumentCount = name.equals("timediff") ? 2 : 1;
    for (int index = timeIndex;
        index < Math.min(timeIndex + timeArgumentCount, arguments.size());
        index++) {
      String text = arguments.get(index).getStringLiteral();
      if (text != null && Ascii.equalsIgnoreCase(text, "now")) {
        arguments.set(index, NOW);
      } else if (text != null && Ascii.toLowerCase(text).startsWith("subsec")) {
        return BoundValue.ofOpaque(name, originalArguments);
      }
    }
    if (arguments.size() == timeIndex + 1 && readsOnlyCurrentDate(name, arguments)) {
      arguments.set(timeIndex, NOW);
    }
    if (arguments.size() == 1 && arguments.getFirst().equals(NOW)) {
      switch (name) {
        case "date", "time" -> {
          return createNowCall(name);
        }
        case "datetime" -> {
          return createNowCall("timestamp");
        }
        default -> {}
      }
    }
    BoundValue result = call.withArguments(arguments).build();
    return SqliteTyping.propagateCollation(
        name.equals("strftime") ? result : result.withDetail(Affinity.NUMERIC_STABLE),
        originalArguments);
  }

  /**
   * Whether the call reads only the date of CURRENT_DATE or CURRENT_TIMESTAMP, so that 'now' is
   * equivalent.
   */
  private static boolean readsOnlyCurrentDate(String name, List<BoundValue> arguments) {
    if (!(arguments.getLast().expr() instanceof Expr.Call nowCall)
        || nowCall.op() != Op.NOW
        || nowCall.name().equals("time")) {
      return false;
    }
    String format = name.equals("strftime") ? arguments.getFirst().getStringLiteral() : null;
    return name.equals("date")
        || (format != null
            && !format.replace("%Y", "").replace("%m", "").replace("%d", "").contains("%"));
  }
}
