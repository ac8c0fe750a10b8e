package dev.relmatch.sql.dialect.typed;

import dev.relmatch.sql.function.FunctionCatalog;

/**
 * The functions that the typed dialects share. Each dialect adds its own, and may replace these.
 */
public final class StandardFunctions {
  private StandardFunctions() {}

  public static FunctionCatalog.Builder createCatalog() {
    return FunctionCatalog.builder()
        .add(OperatorFunctions.ALL)
        .add(ConditionalFunctions.ALL)
        .add(TextFunctions.ALL)
        .add(NumericFunctions.ALL)
        .add(DateTimeFunctions.ALL)
        .add(CollectionFunctions.ALL)
        .add(StandardAggregates.ALL);
  }
}
