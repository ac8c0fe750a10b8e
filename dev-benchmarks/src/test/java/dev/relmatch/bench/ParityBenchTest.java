package dev.relmatch.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.relmatch.cli.ExitStatus;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ParityBenchTest {
  @Test
  void matchesOfficialLeaderboardScripts() {
    Path data = Path.of(System.getProperty("relmatch.data", "../../shared/data"));
    assumeTrue(Files.isDirectory(data.resolve("spider")), "needs the Spider data in " + data);
    StringWriter out = new StringWriter();

    int status =
        new CommandLine(new ParityBench()).setOut(new PrintWriter(out)).execute(data.toString());

    assertThat(status).as(out.toString()).isEqualTo(ExitStatus.SUCCESS);
  }
}
