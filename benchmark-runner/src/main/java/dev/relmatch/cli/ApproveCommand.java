package dev.relmatch.cli;

import dev.relmatch.Verdict;
import dev.relmatch.approval.Approvals;
import dev.relmatch.report.OutputFile;
import dev.relmatch.report.VerdictGroup;
import dev.relmatch.run.Run;
import dev.relmatch.suite.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    description =
        "Record reviewed predictions of a run, so that eval --approved counts them as right.")
@SuppressWarnings("NullAway.Init")
final class ApproveCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "RUN",
      description = "A run directory that 'relmatch eval' wrote.")
  private Path runDirectory;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "ID",
      description = "The pairs to approve.")
  private List<String> ids;

  @Option(
      names = {"--out", "-o"},
      required = true,
      paramLabel = "FILE",
      description = "The approvals file, which is created or extended.")
  private Path approvalsFile;

  @Override
  public Integer call() throws IOException {
    Run run = Run.open(runDirectory);
    ReportTarget.requireNotRunFile(approvalsFile, List.of(run));
    Approvals approvals =
        Files.exists(approvalsFile) ? Approvals.read(approvalsFile) : new Approvals();
    Set<String> remainingIds = new LinkedHashSet<>(ids);
    List<String> messages = new ArrayList<>();
    var problems = new Problems();
    run.forEach((pair, result) -> {
      if (!remainingIds.remove(pair.id())) {
        return;
      }
      String verdict = VerdictGroup.describeVerdict(result);
      if (result.verdict() == Verdict.EQUIVALENT) {
        messages.add(pair.id() + " is proved, and needs no approval");
      } else if (!Approvals.isApprovable(result)) {
        problems.add(
            pair.id(), "only an unknown or different prediction can be approved, got: " + verdict);
      } else if (approvals.add(pair, run.getDdl(pair))) {
        messages.add("Approved " + pair.id() + ", which is " + verdict);
      } else {
        messages.add(pair.id() + " was already approved");
      }
    });
    remainingIds.forEach(id -> problems.add(id, runDirectory + " has no pair with this id"));
    problems.throwIfAny();
    OutputFile.writeText(approvalsFile, out -> out.write(approvals.formatLines()));
    Terminal terminal = Terminal.forStdout(spec);
    messages.forEach(terminal::print);
    return ExitStatus.SUCCESS;
  }
}
