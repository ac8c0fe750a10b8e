package dev.relmatch.cli;

import static dev.relmatch.text.NumberFormatter.formatCount;

import dev.relmatch.export.FailureFile;
import dev.relmatch.export.WitnessDatabases;
import dev.relmatch.run.Run;
import dev.relmatch.suite.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(description = "Save a run's failures as a pairs file, or its witnesses as test databases.")
final class ExportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "RUN", description = "A run directory that 'relmatch eval' wrote.")
  private Path runDirectory;

  @Option(
      names = "--failures",
      paramLabel = "FILE",
      description = "Write the pairs that are not right, with their schemas, as JSON Lines.")
  private @Nullable Path failuresFile;

  @Option(
      names = "--witnesses",
      paramLabel = "DIR",
      description = "Add the witnesses to this directory, in the layout that 'eval --db' reads.")
  private @Nullable Path witnessDirectory;

  @Option(names = "--overwrite", description = "Replace the --failures file if it exists.")
  private boolean overwrite;

  @Mixin private AcceptOption acceptOption;

  @Override
  public Integer call() throws IOException {
    if (failuresFile == null && witnessDirectory == null) {
      throw new InputException("export requires --failures FILE, --witnesses DIR or both");
    }
    Run run = Run.open(runDirectory);
    Terminal log = Terminal.forStderr(spec);
    if (failuresFile != null) {
      ReportTarget.requireNotRunFile(failuresFile, List.of(run));
      if (Files.isRegularFile(failuresFile) && !overwrite) {
        throw new InputException(failuresFile + " exists. Choose another name, or add --overwrite");
      }
      int failureCount = FailureFile.write(run, acceptOption.toAcceptance(), failuresFile);
      log.print("Wrote " + formatCount(failureCount, "failure") + " to " + failuresFile);
    }
    if (witnessDirectory != null) {
      WitnessDatabases.ExportCounts totals =
          WitnessDatabases.write(run, acceptOption.toAcceptance(), witnessDirectory);
      log.print(
          "Added " + formatCount(totals.databaseCount(), "database") + " to " + witnessDirectory);
      if (totals.scriptCount() > 0) {
        log.print(
            "Added " + formatCount(totals.scriptCount(), "SQL script") + " for other dialects");
      }
      if (totals.existingCount() > 0) {
        log.print("Already there: " + formatCount(totals.existingCount()));
      }
      if (totals.timeDependentCount() > 0) {
        log.print(
            "Left out, as they hold only at one time of the clock: "
                + formatCount(totals.timeDependentCount()));
      }
    }
    return ExitStatus.SUCCESS;
  }
}
