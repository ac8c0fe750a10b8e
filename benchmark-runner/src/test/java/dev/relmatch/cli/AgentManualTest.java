package dev.relmatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.Result;
import dev.relmatch.Verdict;
import dev.relmatch.cli.Workspace.CommandOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of {@code docs/agents.md}. */
@DisabledOnOs(OS.WINDOWS)
class AgentManualTest {
  private static final Pattern COMMAND = Pattern.compile("(?ms)^\\./relmatch (\\w+) (.*?[^\\\\])$");

  @Test
  void failsGateOnExactlyTheRegressions(@TempDir Path directory) throws IOException {
    var workspace = new Workspace(directory);
    String manual =
        Files.readString(Path.of("../docs/agents.md"))
            .replace("datasets/warehouse/approved", "~/approved")
            .replace("datasets/", "../datasets/")
            .replace("runs/", "~/");
    List<CommandOutput> outputs =
        COMMAND
            .matcher(manual)
            .results()
            .map(command ->
                workspace.runCommand(
                    command.group(1), ConsoleExamplesTest.splitArguments(command.group(2))))
            .toList();

    assertThat(outputs).map(CommandOutput::status).as("%s", outputs).containsExactly(0, 0, 0, 1);
    assertThat(outputs.get(0).out()).startsWith("Accuracy 81.3%");
    assertThat(outputs.get(2).err()).contains("saved replies of 16 of 16 calls");
    assertThat(outputs.get(2).out()).startsWith("Accuracy 93.8%").containsPattern("approved +2 ");
    String output = outputs.get(3).out();
    assertThat(output.substring(output.indexOf("Gate failed: 2 pairs regressed")).lines().skip(1))
        .map(line -> line.strip().replaceFirst(" .*", ""))
        .containsExactly("december-refunds", "beijing-revenue");
    assertThat(output).containsPattern("retrieval +1 ").containsPattern("generation +1 ");
    assertThat(workspace.readResults("v2"))
        .filteredOn(Result::approved)
        .allMatch(result -> result.verdict() == Verdict.DIFFERENT)
        .map(Result::id)
        .containsExactly("yesterday-revenue", "revenue-by-city");
  }
}
