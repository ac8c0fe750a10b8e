package dev.relmatch.sql.dialect.ansi;

import dev.relmatch.sql.dialect.LiteralSyntax;
import dev.relmatch.sql.dialect.typed.StandardArithmetic;
import dev.relmatch.sql.dialect.typed.StandardCasts;
import dev.relmatch.sql.dialect.typed.StandardEvaluation;
import dev.relmatch.sql.function.DateEvaluators;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.NotModelledException;

/** What the standard fixes; where it leaves a choice to the engine, nothing is modelled. */
final class AnsiEvaluation extends StandardEvaluation {
  AnsiEvaluation() {
    super(new StandardArithmetic(), new StandardCasts());
  }

  /** The standard has no 31 February, where engines take the last day of the month. */
  static Object addInterval(Arguments arguments) {
    NotModelledException.requireModelled(
        arguments.getInterval(1).months() == 0 || arguments.getDate(0).getDayOfMonth() <= 28,
        "adding months to this day of the month");
    return DateEvaluators.addInterval(arguments);
  }

  static final class AnsiLiteralSyntax extends LiteralSyntax {
    @Override
    protected String formatTemporal(String isoText, Type type) {
      return formatTypedLiteral(isoText, type);
    }
  }
}
