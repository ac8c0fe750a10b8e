package dev.relmatch.cli;

import dev.relmatch.Evaluator;
import dev.relmatch.input.YamlFile;
import dev.relmatch.suite.InputException;
import dev.relmatch.suite.Problems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import tools.jackson.databind.JsonNode;

/**
 * Reads options from a YAML file, keyed by their long names. They are converted to arguments, so
 * picocli validates them. Command-line options take precedence.
 */
final class ConfigFile {
  /** A command that looks for a default config file in the directory of its suite file. */
  interface SuiteCommand {
    @Nullable Path getSuiteFile();
  }

  static final String OPTION_NAME = "--config";

  private static final List<String> DEFAULT_FILE_NAMES = List.of("relmatch.yaml", "relmatch.yml");
  private static final Set<String> GATE_OPTIONS = Set.of("--fail-under", "--baseline");
  private static final Set<String> FILE_OR_URL_OPTIONS = Set.of("--schemas", "--db");

  /**
   * Options that run commands, open connections or overwrite files. A suite is untrusted input, so
   * they are rejected unless the config file is passed with {@code --config}.
   */
  private static final Set<String> RESTRICTED_OPTIONS =
      Set.of(
          "--engine",
          "--option",
          "--out",
          "--overwrite",
          "--agent",
          "--agent-url",
          "--samples",
          "--fresh-replies");

  private final Path file;
  private final boolean isExplicit;
  private final ParseResult parseResult;
  private final List<String> args = new ArrayList<>();

  private ConfigFile(Path file, boolean isExplicit, ParseResult parseResult) {
    this.file = file;
    this.isExplicit = isExplicit;
    this.parseResult = parseResult;
  }

  /** Parses the command line again with the options of its config file, if it has one. */
  static void applyOptions(ParseResult parseResult, CommandLine root) {
    Path explicitFile = parseResult.matchedOptionValue(OPTION_NAME, null);
    Path file =
        explicitFile == null
            ? findDefaultFile(parseResult.commandSpec().userObject())
            : explicitFile;
    if (file == null) {
      return;
    }
    List<String> args = new ArrayList<>(parseResult.originalArgs());
    args.addAll(1, new ConfigFile(file, explicitFile != null, parseResult).buildArguments());
    try {
      root.parseArgs(args.toArray(new String[0]));
    } catch (ParameterException e) {
      throw new InputException(file + ": " + e.getMessage(), e);
    }
    if (explicitFile == null) {
      Terminal.forStderr(parseResult.commandSpec()).print("Reading options from " + file);
    }
  }

  private static @Nullable Path findDefaultFile(Object command) {
    Path suiteFile =
        command instanceof SuiteCommand suiteCommand ? suiteCommand.getSuiteFile() : null;
    for (String name : DEFAULT_FILE_NAMES) {
      if (suiteFile != null && Files.isRegularFile(suiteFile.resolveSibling(name))) {
        return suiteFile.resolveSibling(name);
      }
    }
    return null;
  }

  private List<String> buildArguments() {
    var problems = new Problems();
    for (Map.Entry<String, JsonNode> entry : YamlFile.readOptions(file).properties()) {
      try {
        addEntry(entry.getKey(), entry.getValue());
      } catch (InputException e) {
        problems.add(file.toString(), String.valueOf(e.getMessage()));
      }
    }
    problems.throwIfAny();
    return args;
  }

  private void addEntry(String key, JsonNode value) {
    CommandSpec command = parseResult.commandSpec();
    OptionSpec option = findOption(command, key);
    if (option != null) {
      addOption(option, "", value);
    } else if (isEvalOption(key)) {
      // Options of eval are ignored here, so that all commands can share one config file.
      return;
    } else if (isMetric(key)) {
      addOption(command.findOption("--option"), key, value);
    } else {
      throw new InputException(
          "'"
              + key
              + "' is not an option or a metric. See 'relmatch "
              + command.name()
              + " --help'");
    }
  }

  private void addOption(OptionSpec option, String mapKey, JsonNode value) {
    boolean isMap = Map.class.isAssignableFrom(option.type());
    boolean isEmpty = value.isContainer() ? value.isEmpty() : value.asString("").isBlank();
    if (isEmpty && GATE_OPTIONS.contains(getOptionName(option))) {
      throw new InputException(
          "'%s' has no value, which would disable the gate. Set a value or remove the key"
              .formatted(
                  getOptionName(option).substring(2) + (mapKey.isEmpty() ? "" : "." + mapKey)));
    } else if (value.isObject() && isMap) {
      String prefix = mapKey.isEmpty() ? "" : mapKey + ".";
      value
          .properties()
          .forEach(entry -> addOption(option, prefix + entry.getKey(), entry.getValue()));
    } else if (value.isObject()) {
      throw new InputException(
          "'" + getOptionName(option).substring(2) + "' takes a value, not a mapping");
    } else if (value.isArray() && !mapKey.isEmpty()) {
      addArgument(
          option,
          mapKey
              + "="
              + String.join(",", value.valueStream().map(item -> item.asString("")).toList()));
    } else if (value.isArray()) {
      value.forEach(element -> addOption(option, "", element));
    } else if (!value.isNull() && (isMap || !parseResult.hasMatchedOption(option))) {
      // Map entries accumulate; a command-line entry is parsed later and overrides the same key.
      addArgument(
          option, mapKey.isEmpty() ? value.asString("") : mapKey + "=" + value.asString(""));
    }
  }

  private void addArgument(OptionSpec option, String text) {
    String name = getOptionName(option);
    boolean isUrl = text.startsWith("jdbc:");
    if (!isExplicit && (isUrl || RESTRICTED_OPTIONS.contains(name) || text.contains("llm-judge"))) {
      throw new InputException(
          name
              + " in a default config file: agents, samples, connections, metric options, llm-judge, out and overwrite"
              + " require an explicit --config. If the file is trusted, add --config "
              + file);
    }
    boolean isPath = !isUrl && (option.type() == Path.class || FILE_OR_URL_OPTIONS.contains(name));
    args.add(name + "=" + (isPath ? file.resolveSibling(text) : text));
  }

  private static String getOptionName(OptionSpec option) {
    return option.names()[0];
  }

  private static @Nullable OptionSpec findOption(CommandSpec command, String key) {
    OptionSpec option = command.optionsMap().get("--" + key);
    return option == null ? command.optionsMap().get("--" + key.replace('_', '-')) : option;
  }

  private static boolean isEvalOption(String key) {
    return findOption(CommandSpec.forAnnotatedObject(new EvalCommand()), key) != null;
  }

  private static boolean isMetric(String key) {
    String name = key.split("\\.", 2)[0];
    return Evaluator.availableMetrics().stream().anyMatch(metric -> metric.name().equals(name));
  }
}
