package dev.relmatch.cli;

import com.google.common.base.Ascii;
import dev.relmatch.Evaluator;
import dev.relmatch.Settings;
import dev.relmatch.cli.Terminal.Style;
import dev.relmatch.graph.relnode.RelNodePrinter;
import dev.relmatch.metric.Analysis;
import dev.relmatch.reply.FinalAnswer;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.canonical.Canonical;
import dev.relmatch.sql.print.SqlPrinter;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.suite.Catalog;
import dev.relmatch.suite.InputException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints the canonical plan, the RelNode or the graph of one query. */
@Command(
    name = "explain",
    description =
        "Print a query's canonical plan as SQL or as a Calcite RelNode, or its graph as DOT.",
    footer =
        "%nExit status: 0 done, 2 bad input or an invalid query, 3 no plan for a query that may be valid.")
@SuppressWarnings("NullAway.Init")
final class ExplainCommand implements Callable<Integer>, Main.SqlArgumentCommand {
  private enum Format {
    TEXT,
    RELNODE,
    RELNODE_JSON,
    DOT;

    /** The option's value. */
    @Override
    public String toString() {
      return Ascii.toLowerCase(name()).replace('_', '-');
    }
  }

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "SQL", description = "The query.")
  private String sql;

  @Mixin private SchemaOptions schemaOptions;

  @Mixin private ContextOptions contextOptions;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (default), relnode, relnode-json or dot.")
  private Format format = Format.TEXT;

  @Override
  public Integer call() {
    try (Evaluator evaluator =
            Evaluator.create(Settings.DEFAULT.withContext(contextOptions.toContext()));
        Catalog catalog = schemaOptions.createCatalog(null, null)) {
      Schema schema = catalog.resolve(SchemaOptions.createPair(sql, "")).schema();
      Terminal.forStderr(spec).warn(catalog.warnings());
      Analysis analysis = evaluator.analyze(schema, FinalAnswer.extractQuery(sql));
      if (analysis.canonical().isEmpty()) {
        PlanningException planningError = analysis.problem().orElseThrow();
        Terminal.forStderr(spec).print("relmatch: no plan: " + planningError.getMessage());
        return planningError.getKind() == PlanningException.Kind.INVALID
            ? ExitStatus.BAD_INPUT
            : ExitStatus.UNDECIDED;
      }
      Terminal out = Terminal.forStdout(spec);
      switch (format) {
        case TEXT -> printCanonicalPlan(analysis.canonical().get(), out);
        case RELNODE -> out.print(formatRelNode(analysis));
        case RELNODE_JSON -> out.print(RelNodePrinter.toJson(analysis.relNode().orElseThrow()));
        case DOT -> out.print(analysis.graph().orElseThrow().toDot().stripTrailing());
      }
      return ExitStatus.SUCCESS;
    }
  }

  private static String formatRelNode(Analysis analysis) {
    try {
      return RelNodePrinter.toText(analysis.relNode().orElseThrow()).stripTrailing();
    } catch (PlanningException e) {
      throw new InputException(
          "Cannot print the RelNode: " + e.getMessage() + ". Use --format relnode-json");
    }
  }

  private static void printCanonicalPlan(Canonical canonical, Terminal out) {
    out.print(SqlPrinter.toReadableSql(canonical.query()));
    if (!canonical.rules().isEmpty()) {
      out.print(Style.FAINT, "-- rules: " + String.join(", ", canonical.rules()));
    }
    canonical
        .constraints()
        .forEach(
            constraint -> out.print(Style.FAINT, "-- relies on " + constraint.toDisplayString()));
  }
}
