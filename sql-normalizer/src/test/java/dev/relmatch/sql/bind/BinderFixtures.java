package dev.relmatch.sql.bind;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** The binder's test resources: for each dialect a schema, and a file of cases. */
final class BinderFixtures {
  private BinderFixtures() {}

  static String readResource(String name) {
    try {
      return Resources.toString(Resources.getResource(BinderFixtures.class, name), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The lines that are neither blank nor comments. */
  static List<String> readLines(String name) {
    return readResource(name)
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .toList();
  }

  static Planner createPlanner(String dialect) {
    return new Planner(SchemaReader.read(readResource(dialect + ".sql"), Dialects.named(dialect)));
  }
}
