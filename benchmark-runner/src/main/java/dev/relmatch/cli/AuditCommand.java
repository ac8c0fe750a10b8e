package dev.relmatch.cli;

import dev.relmatch.audit.Finding;
import dev.relmatch.audit.GoldAuditor;
import dev.relmatch.json.Json;
import dev.relmatch.run.Run;
import dev.relmatch.suite.JsonTree;
import dev.relmatch.text.NumberFormatter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "List the golds that look wrong, with evidence.")
final class AuditCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "RUN", arity = "1..*", description = "Runs of one suite.")
  private List<Path> runDirectories = new ArrayList<>();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
  private Format format = Format.TEXT;

  @Override
  public Integer call() {
    List<Finding> findings =
        GoldAuditor.auditRuns(
            runDirectories.stream().map(Path::normalize).distinct().map(Run::open).toList());
    if (format == Format.JSON) {
      findings.forEach(finding -> spec.commandLine().getOut().println(formatJson(finding)));
      return ExitStatus.SUCCESS;
    }
    Terminal out = Terminal.forStdout(spec);
    out.print(Terminal.Style.HEADING, NumberFormatter.formatCount(findings.size(), "finding"));
    for (Finding finding : findings) {
      String runs = finding.runs().isEmpty() ? "" : " (" + String.join(", ", finding.runs()) + ")";
      out.printBlankLine();
      out.print(finding.id() + ": " + Json.name(finding.kind()) + runs);
      out.print("  " + finding.reason());
    }
    return ExitStatus.SUCCESS;
  }

  private static String formatJson(Finding finding) {
    ObjectNode json = JsonTree.createObject().put("id", finding.id());
    json.put("kind", Json.name(finding.kind())).put("reason", finding.reason());
    finding.runs().forEach(json.putArray("runs")::add);
    return JsonTree.toCompactString(json);
  }
}
