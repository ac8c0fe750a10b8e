package dev.relmatch.cli;

import dev.relmatch.run.Gates;
import dev.relmatch.run.Run;
import dev.relmatch.suite.InputException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code eval} that can fail a run. */
final class GateOptions {
  @Option(
      names = "--fail-under",
      paramLabel = "METRIC=VALUE",
      description = "Exit 1 if a metric's mean, or 'accuracy', is under this value.")
  private Map<String, String> thresholdOptions = new LinkedHashMap<>();

  @Option(
      names = "--baseline",
      paramLabel = "RUN",
      description = "Exit 1 if a pair fell from right, or from unknown to wrong, since that run.")
  private @Nullable Path baselineDirectory;

  @Mixin private AcceptOption acceptOption = new AcceptOption();

  Gates createGates(Path outputDirectory) throws IOException {
    Run baselineRun = baselineDirectory == null ? null : Run.open(baselineDirectory);
    if (baselineRun != null
        && Files.exists(outputDirectory)
        && Files.isSameFile(baselineRun.getDirectory(), outputDirectory)) {
      throw new InputException(
          "--baseline and --out are the same run directory: " + outputDirectory);
    }
    Map<String, Double> thresholds = new LinkedHashMap<>();
    thresholdOptions.forEach(
        (metric, value) -> thresholds.put(metric.strip(), parseFraction(metric, value.strip())));
    return new Gates(thresholds, baselineRun, acceptOption.toAcceptance());
  }

  private static double parseFraction(String metric, String text) {
    String errorMessage =
        "--fail-under %s=%s: expected a number from 0 to 1, such as 0.9, or 90%%"
            .formatted(metric, text);
    try {
      BigDecimal value =
          text.endsWith("%")
              ? new BigDecimal(text.substring(0, text.length() - 1).strip()).movePointLeft(2)
              : new BigDecimal(text);
      if (value.signum() < 0 || value.compareTo(BigDecimal.ONE) > 0) {
        throw new InputException(errorMessage);
      }
      return value.doubleValue();
    } catch (NumberFormatException e) {
      throw new InputException(errorMessage, e);
    }
  }
}
