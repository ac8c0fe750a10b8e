package dev.relmatch.sql.dialect.ansi;

import dev.relmatch.sql.dialect.typed.DateTimeFunctions;
import dev.relmatch.sql.dialect.typed.OperatorFunctions;
import dev.relmatch.sql.dialect.typed.StandardFunctions;
import dev.relmatch.sql.function.FunctionCatalog;
import dev.relmatch.sql.function.FunctionDefinition;
import java.util.List;

/** Calcite's scalar functions. */
final class AnsiFunctions {

  static final List<FunctionDefinition> ALL =
      List.of(
          OperatorFunctions.ADD_INTERVAL.evaluatedBy(AnsiEvaluation::addInterval),
          DateTimeFunctions.defineOpaqueUnitFunction("timestampadd"),
          DateTimeFunctions.defineOpaqueUnitFunction("timestampdiff"));

  private AnsiFunctions() {}

  static FunctionCatalog.Builder createCatalog() {
    return StandardFunctions.createCatalog().add(ALL).add(AnsiAggregates.ALL);
  }
}
