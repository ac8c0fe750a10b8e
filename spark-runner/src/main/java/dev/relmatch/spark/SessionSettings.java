package dev.relmatch.spark;

import com.google.common.base.Splitter;
import dev.relmatch.Settings;
import dev.relmatch.context.QueryContext;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A session's {@code spark.relmatch.*} settings, read whenever the driver serializes a task. Spark
 * propagates them itself only within a SQL execution, and so not through {@code javaRDD()}.
 */
final class SessionSettings implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String PREFIX = "spark.relmatch.";

  private static final String VARIABLE_PREFIX = "var.";

  /** Null on an executor. */
  private final transient @Nullable SparkSession session;

  private HashMap<String, String> serializedValues = new HashMap<>();

  SessionSettings(@Nullable SparkSession session) {
    this.session = session;
  }

  /** Throws an {@link IllegalArgumentException} for an unknown name or an invalid value. */
  Settings toSettings() {
    Settings settings = Settings.DEFAULT;
    for (Map.Entry<String, String> entry : readValues().entrySet()) {
      try {
        settings =
            applySetting(
                settings, entry.getKey().substring(PREFIX.length()), entry.getValue().strip());
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(entry + ": " + e.getMessage(), e);
      }
    }
    return settings;
  }

  private static Settings applySetting(Settings settings, String name, String value) {
    return switch (name) {
      case "metrics" ->
          settings.withMetrics(
              Splitter.on(',')
                  .trimResults()
                  .omitEmptyStrings()
                  .splitToStream(value)
                  .toArray(String[]::new));
      case "now" -> addContext(settings, QueryContext.parse(value, null, Map.of(), null));
      case "timeZone" -> addContext(settings, QueryContext.parse(null, value, Map.of(), null));
      case "defaultSchema" -> addContext(settings, QueryContext.NONE.withDefaultSchema(value));
      case String variable when variable.startsWith(VARIABLE_PREFIX) ->
          addContext(
              settings,
              QueryContext.NONE.withVariables(
                  Map.of(variable.substring(VARIABLE_PREFIX.length()), value)));
      case "budget" -> settings.withBudget(Double.parseDouble(value));
      case "timeLimit" ->
          settings.withTimeLimit(
              Duration.ofMillis((long) Math.ceil(Double.parseDouble(value) * 1e3)));
      case "columnOrder" -> {
        if (!value.matches("(?i)true|false")) {
          throw new IllegalArgumentException("expected true or false");
        }
        yield settings.withColumnOrder(Boolean.parseBoolean(value));
      }
      default ->
          throw new IllegalArgumentException(
              "unknown setting; expected metrics, budget, timeLimit, columnOrder, now, timeZone,"
                  + " defaultSchema or var.NAME");
    };
  }

  private static Settings addContext(Settings settings, QueryContext addition) {
    return settings.withContext(addition.withDefaultsFrom(settings.context()));
  }

  private Map<String, String> readValues() {
    if (session == null) {
      return serializedValues;
    }
    Map<String, String> values =
        new HashMap<>(CollectionConverters.asJava(session.conf().getAll()));
    values
        .entrySet()
        .removeIf(entry -> !entry.getKey().startsWith(PREFIX) || entry.getValue().isBlank());
    return values;
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    serializedValues = new HashMap<>(readValues());
    out.defaultWriteObject();
  }
}
