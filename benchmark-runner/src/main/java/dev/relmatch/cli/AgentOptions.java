package dev.relmatch.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.relmatch.agent.AgentEndpoint;
import dev.relmatch.agent.CommandEndpoint;
import dev.relmatch.agent.PredictionCollector;
import dev.relmatch.agent.RetryingCaller;
import dev.relmatch.agent.UrlEndpoint;
import dev.relmatch.context.QueryContext;
import dev.relmatch.run.StagedInput;
import dev.relmatch.suite.Catalog;
import dev.relmatch.suite.InputException;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code eval} that call the system under test. */
final class AgentOptions {
  private static final String TOKEN_VARIABLE = "RELMATCH_AGENT_TOKEN";

  @Option(
      names = "--agent",
      paramLabel = "COMMAND",
      description =
          "Get each prediction from this shell command, which reads the question as JSON.")
  private @Nullable String command;

  @Option(
      names = "--agent-url",
      paramLabel = "URL",
      description =
          "Or POST that JSON here, with the bearer token in " + TOKEN_VARIABLE + " if it is set.")
  private @Nullable String url;

  @Option(
      names = "--samples",
      paramLabel = "K",
      description = "Calls for each question. Default: 1.")
  private int sampleCount = 1;

  @Option(
      names = "--agent-concurrency",
      paramLabel = "N",
      description = "Calls at a time. Default: 4.")
  private int concurrency = 4;

  @Option(
      names = "--agent-timeout",
      paramLabel = "SECONDS",
      description = "End a call after this time. Default: 120.")
  private double timeoutSeconds = 120;

  @Option(
      names = "--agent-retries",
      paramLabel = "N",
      description = "Retries after a crash or a transient HTTP error. Default: 2.")
  private int maxRetries = 2;

  @Option(
      names = "--fresh-replies",
      description = "Discard the replies saved in RUN, and call the agent again.")
  private boolean freshReplies;

  boolean hasAgent() {
    return command != null || url != null;
  }

  void validateOptions() {
    if (command != null && url != null) {
      throw new InputException("--agent and --agent-url cannot be combined");
    } else if (command != null && command.isBlank()) {
      throw new InputException("--agent must not be empty");
    } else if (!hasAgent() && (sampleCount != 1 || freshReplies)) {
      throw new InputException(
          "--samples and --fresh-replies require --agent or --agent-url. Existing samples are a list in 'pred'");
    }
    requireRange("--samples", sampleCount, 1, 1000);
    requireRange("--agent-concurrency", concurrency, 1, 1024);
    requireRange("--agent-timeout", timeoutSeconds, 0.001, 86_400);
    requireRange("--agent-retries", maxRetries, 0, 100);
  }

  /**
   * Fills in the predictions of {@code input}, and returns the run's {@link
   * Manifest#AGENT_SETTING}.
   *
   * @param fingerprintValidator may reject that setting before the first call
   */
  String collectPredictions(
      StagedInput input,
      Catalog catalog,
      QueryContext context,
      Path runDirectory,
      Consumer<String> fingerprintValidator,
      PrintWriter err)
      throws IOException, InterruptedException {
    try (AgentEndpoint endpoint =
            command == null
                ? createUrlEndpoint(requireNonNull(url))
                : new CommandEndpoint(command);
        var progress =
            new ProgressLine(
                err,
                "call",
                "Reusing the saved replies of %s of %s. --fresh-replies calls the agent again")) {
      var caller =
          new RetryingCaller(
              endpoint, Duration.ofMillis(Math.round(timeoutSeconds * 1000)), maxRetries);
      var collector =
          new PredictionCollector(
              caller, sampleCount, concurrency, context, pair -> StagedInput.getDdl(pair, catalog));
      String fingerprint = collector.computeFingerprint(input);
      fingerprintValidator.accept(fingerprint);
      Path repliesFile = runDirectory.resolve(PredictionCollector.REPLIES_FILE);
      if (freshReplies) {
        Files.deleteIfExists(repliesFile);
      }
      collector.collectPredictions(input, repliesFile, progress);
      return fingerprint;
    }
  }

  private static AgentEndpoint createUrlEndpoint(String url) {
    try {
      return new UrlEndpoint(
          URI.create(url),
          Strings.emptyToNull(Strings.nullToEmpty(System.getenv(TOKEN_VARIABLE)).strip()));
    } catch (IllegalArgumentException _) {
      // The exception's message would quote the secret.
      throw new InputException(
          "--agent-url must be an http or https URL, and "
              + TOKEN_VARIABLE
              + " a valid header value");
    }
  }

  private static void requireRange(String option, Number value, Number min, Number max) {
    if (!(value.doubleValue() >= min.doubleValue() && value.doubleValue() <= max.doubleValue())) {
      throw new InputException("%s must be in [%s, %s], got %s".formatted(option, min, max, value));
    }
  }
}
