package dev.relmatch.cli;

import dev.relmatch.report.CsvReport;
import dev.relmatch.report.HtmlReport;
import dev.relmatch.report.JunitReport;
import dev.relmatch.report.MarkdownReport;
import dev.relmatch.report.OutputFile;
import dev.relmatch.run.Gates;
import dev.relmatch.run.Run;
import dev.relmatch.suite.AcceptancePolicy;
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

@Command(description = "Write a run as HTML, Markdown, CSV or JUnit XML.")
final class ReportCommand implements Callable<Integer> {
  enum Format {
    HTML,
    MARKDOWN,
    CSV,
    JUNIT
  }

  private static final Map<String, Format> FORMATS =
      Map.of(
          "markdown",
          Format.MARKDOWN,
          "junit",
          Format.JUNIT,
          "html",
          Format.HTML,
          "md",
          Format.MARKDOWN,
          "csv",
          Format.CSV,
          "xml",
          Format.JUNIT);

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "RUN", description = "A run directory that 'relmatch eval' wrote.")
  private Path runDirectory;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "html, markdown, csv or junit. Default: by the extension of --out, or html.")
  private @Nullable String formatName;

  @Option(
      names = {"--out", "-o"},
      paramLabel = "FILE",
      description = "Default: RUN/report.html for HTML, and standard output for the others.")
  private @Nullable Path outputFile;

  @Option(names = "--overwrite", description = "Replace --out even if it is not an earlier report.")
  private boolean overwrite;

  @Option(
      names = "--baseline",
      paramLabel = "RUN",
      description = "In HTML, list first for review the pairs that changed since that run.")
  private @Nullable Path baselineDirectory;

  @Mixin private AcceptOption acceptOption;
  @Mixin private ClusterOption clusterOption;

  @Override
  public Integer call() throws IOException {
    AcceptancePolicy acceptance = acceptOption.toAcceptance();
    ReportTarget<Format> target = ReportTarget.of(formatName, outputFile, FORMATS, Format.HTML);
    Format outputFormat = target.format();
    Path out =
        target.file() == null && outputFormat == Format.HTML
            ? runDirectory.resolve(Run.REPORT_FILE)
            : target.file();
    Run run = Run.open(runDirectory, clusterOption.getField());
    if (out == null) {
      writeText(outputFormat, run, acceptance, spec.commandLine().getOut());
      return ExitStatus.SUCCESS;
    }
    ReportTarget.requireReplaceable(out, List.of(run), overwrite);
    if (outputFormat == Format.HTML) {
      var gates =
          new Gates(
              Map.of(), baselineDirectory == null ? null : Run.open(baselineDirectory), acceptance);
      if (baselineDirectory != null) {
        run.forEach((pair, _) -> gates.registerPair(pair));
        gates.validateApplicability(run.getManifest().metrics());
      }
      HtmlReport.write(run, gates, Path.of(HtmlReport.DEFAULT_APPROVALS_FILE), out);
    } else {
      OutputFile.writeText(out, writer -> writeText(outputFormat, run, acceptance, writer));
    }
    Terminal.forStderr(spec).print("Wrote " + out);
    return ExitStatus.SUCCESS;
  }

  private static void writeText(Format format, Run run, AcceptancePolicy acceptance, Writer writer)
      throws IOException {
    if (format == Format.CSV) {
      CsvReport.write(run, acceptance, writer);
    } else if (format == Format.JUNIT) {
      JunitReport.write(run, acceptance, writer);
    } else {
      writer.write(MarkdownReport.of(run, acceptance));
    }
  }
}
