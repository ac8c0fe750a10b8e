package dev.relmatch.cli;

import dev.relmatch.diff.DiffJson;
import dev.relmatch.diff.DiffPage;
import dev.relmatch.diff.DiffText;
import dev.relmatch.diff.LeaderboardTables;
import dev.relmatch.diff.RunDiff;
import dev.relmatch.report.LatexDocument;
import dev.relmatch.report.Markdown;
import dev.relmatch.report.OutputFile;
import dev.relmatch.run.Run;
import dev.relmatch.suite.InputException;
import dev.relmatch.suite.JsonTree;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(description = "Show what was fixed and what broke between runs, or rank several.")
final class DiffCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    HTML,
    MARKDOWN,
    JSON,
    CSV,
    LATEX
  }

  private static final Map<String, Format> FORMATS =
      Map.of(
          "markdown",
          Format.MARKDOWN,
          "text",
          Format.TEXT,
          "html",
          Format.HTML,
          "md",
          Format.MARKDOWN,
          "json",
          Format.JSON,
          "csv",
          Format.CSV,
          "latex",
          Format.LATEX,
          "tex",
          Format.LATEX);
  private static final int DEFAULT_MAX_LISTED_PAIRS = 15;

  @Spec private CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "RUN",
      description = "Run directories that 'relmatch eval' wrote. The first is the baseline.")
  private List<Path> runDirectories;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "text, html, markdown, json, or the leaderboard as csv or latex. Default: by --out, or text.")
  private @Nullable String formatName;

  @Option(
      names = {"--out", "-o"},
      paramLabel = "FILE",
      description = "Write the other format here; the text is still printed.")
  private @Nullable Path outputFile;

  @Option(names = "--all", description = "List every pair and slice that changed.")
  private boolean listAll;

  @Option(
      names = "--by",
      paramLabel = "METRIC",
      description = "Decide correctness by this metric instead of the verdict.")
  private @Nullable String decisionMetricName;

  @Option(names = "--overwrite", description = "Replace --out even if it is not an earlier report.")
  private boolean overwrite;

  @Mixin private AcceptOption acceptOption;
  @Mixin private ClusterOption clusterOption;

  @Override
  public Integer call() throws IOException {
    ReportTarget<Format> target = ReportTarget.of(formatName, outputFile, FORMATS, Format.TEXT);
    Format outputFormat = target.format();
    Path out = target.file();
    if (outputFormat == (out == null ? Format.HTML : Format.TEXT)) {
      throw new InputException(
          out == null
              ? "--format html requires --out FILE"
              : "--out requires the format html, markdown, json, csv or latex, got text");
    }
    if (runDirectories.size() < 2) {
      throw new InputException(
          "diff requires at least two runs, the baseline first, got " + runDirectories.size());
    }
    List<Run> runs =
        runDirectories.stream()
            .map(directory -> Run.open(directory, clusterOption.getField()))
            .toList();
    var diff = new RunDiff(runs, acceptOption.toAcceptance(), decisionMetricName);
    if (out != null) {
      ReportTarget.requireReplaceable(out, runs, overwrite);
      if (outputFormat == Format.HTML) {
        DiffPage.write(diff, out);
      } else {
        OutputFile.writeText(out, writer -> writeDiff(diff, outputFormat, writer));
      }
      Terminal.forStderr(spec).print("Wrote " + out);
    }
    if (out != null || outputFormat == Format.TEXT) {
      DiffText.write(
          diff, new TerminalDocument(Terminal.forStdout(spec), false), getMaxListedPairs());
    } else {
      writeDiff(diff, outputFormat, spec.commandLine().getOut());
    }
    return ExitStatus.SUCCESS;
  }

  private void writeDiff(RunDiff diff, Format outputFormat, Writer out) throws IOException {
    switch (outputFormat) {
      case JSON -> out.write(JsonTree.toPrettyString(DiffJson.of(diff)));
      case CSV -> new LeaderboardTables(diff).writeCsv(out);
      case LATEX -> {
        var latex = new LatexDocument();
        new LeaderboardTables(diff).writeAll(latex);
        out.write(latex.getText());
      }
      case MARKDOWN -> {
        var markdown = new Markdown();
        DiffText.write(diff, markdown, getMaxListedPairs());
        out.write(markdown.getText());
      }
      case TEXT, HTML -> throw new IllegalArgumentException("Unexpected format " + outputFormat);
    }
  }

  private int getMaxListedPairs() {
    return listAll ? Integer.MAX_VALUE : runDirectories.size() == 2 ? DEFAULT_MAX_LISTED_PAIRS : 0;
  }
}
