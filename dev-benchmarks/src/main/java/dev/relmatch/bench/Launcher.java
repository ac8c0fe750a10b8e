package dev.relmatch.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.relmatch.suite.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs commands as subprocesses, with a temporary directory for their output. */
final class Launcher implements AutoCloseable {
  private final Path tempDirectory;

  Launcher() throws IOException {
    tempDirectory = Files.createTempDirectory("relmatch-bench");
  }

  /** Returns the command line that runs relmatch with {@code arguments}. */
  static List<String> buildCommand(Object... arguments) {
    String launcher = System.getProperty("relmatch.launcher");
    if (launcher == null) {
      throw new InputException(
          "System property relmatch.launcher is not set; start this benchmark with the relmatch shell script");
    }
    List<String> command = new ArrayList<>(List.of(launcher));
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    return command;
  }

  Path resolveTempPath(String name) {
    return tempDirectory.resolve(name);
  }

  /**
   * Returns the wall time of {@code command} in seconds. Exit status 1 of {@code compare} means
   * "different" and is not an error.
   */
  double timeCommand(List<String> command) throws IOException, InterruptedException {
    Path errorLog = resolveTempPath("errors.log");
    long start = System.nanoTime();
    int status =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(errorLog.toFile())
            .start()
            .waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (status != 0 && !(status == 1 && command.contains("compare"))) {
      throw new InputException(
          String.join(" ", command) + " failed:\n" + Files.readString(errorLog));
    }
    return seconds;
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(tempDirectory, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
