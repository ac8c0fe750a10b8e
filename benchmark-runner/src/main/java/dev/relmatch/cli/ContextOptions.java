package dev.relmatch.cli;

import dev.relmatch.context.QueryContext;
import dev.relmatch.suite.InputException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that map to {@link QueryContext}. A pair's own fields take precedence. */
final class ContextOptions {
  @Option(
      names = "--now",
      paramLabel = "TIMESTAMP",
      description = "The local time at which the questions were asked. Default: any time.")
  private @Nullable String now;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "The session's time zone, such as Asia/Shanghai. Default: UTC.")
  private @Nullable String timeZone;

  @Option(
      names = "--var",
      paramLabel = "NAME=VALUE",
      description = "The value of a template variable or a named parameter.")
  private Map<String, String> variables = new LinkedHashMap<>();

  @Option(
      names = "--default-schema",
      paramLabel = "NAME",
      description = "The schema of unqualified tables.")
  private @Nullable String defaultSchema;

  QueryContext toContext() {
    try {
      return QueryContext.parse(now, timeZone, variables, defaultSchema);
    } catch (IllegalArgumentException e) {
      throw new InputException(String.valueOf(e.getMessage()), e);
    }
  }
}
