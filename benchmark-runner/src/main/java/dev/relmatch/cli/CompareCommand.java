package dev.relmatch.cli;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.Settings;
import dev.relmatch.cli.Terminal.Style;
import dev.relmatch.json.Json;
import dev.relmatch.suite.Catalog;
import dev.relmatch.text.ResultText;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Judges one prediction. */
@Command(
    name = "compare",
    description = "Judge one prediction against a gold query.",
    footer = "%nExit status: 0 equivalent, 1 not equivalent, 2 bad input or gold, 3 undecided.")
@SuppressWarnings("NullAway.Init")
final class CompareCommand implements Callable<Integer>, Main.SqlArgumentCommand {
  private enum Format {
    TEXT,
    JSON
  }

  @Spec private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "GOLD", description = "The gold query.")
  private String gold;

  @Parameters(index = "1", paramLabel = "PRED", description = "The predicted query.")
  private String pred;

  @Mixin private SchemaOptions schemaOptions;

  @Option(
      names = "--db",
      paramLabel = "FILE|URL",
      description = "Data for exec: a SQLite file, a .sql script of INSERTs or a JDBC URL.")
  private @Nullable String database;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
  private Format format = Format.TEXT;

  @Option(names = "--question", paramLabel = "TEXT", description = "The question, for llm-judge.")
  private String question = "";

  @Mixin private SettingsOptions settingsOptions;

  @Override
  public Integer call() {
    Settings settings = SettingsOptions.withVerdict(settingsOptions.toSettings());
    try (Catalog catalog = schemaOptions.createCatalog(database, settings.engine());
        Evaluator evaluator = SettingsOptions.createEvaluator(settings)) {
      evaluator.warmUp();
      Pair pair = catalog.resolve(SchemaOptions.createPair(gold, pred)).withQuestion(question, "");
      Terminal.forStderr(spec).warn(catalog.warnings());
      Result result = evaluator.evaluate(pair);
      if (format == Format.JSON) {
        spec.commandLine().getOut().println(Json.write(result));
      } else {
        printResult(result, pair.schema().dialect().getName());
      }
      return switch (result.verdict()) {
        case EQUIVALENT -> ExitStatus.SUCCESS;
        case DIFFERENT, INVALID_PRED -> ExitStatus.FAILED;
        case INVALID_GOLD -> ExitStatus.BAD_INPUT;
        case UNKNOWN -> ExitStatus.UNDECIDED;
      };
    }
  }

  private void printResult(Result result, String dialect) {
    Style style =
        switch (result.verdict()) {
          case EQUIVALENT -> Style.SUCCESS;
          case UNKNOWN -> Style.WARNING;
          case DIFFERENT, INVALID_PRED, INVALID_GOLD -> Style.ERROR;
        };
    Terminal out = Terminal.forStdout(spec);
    out.print(style, ResultText.formatHeadline(result) + " (" + dialect + ")");
    ResultText.formatEvidence(result).forEach(out::print);
    out.printBlankLine();
    out.print("Scores");
    out.print(ResultText.buildScoreTable(result));
  }
}
