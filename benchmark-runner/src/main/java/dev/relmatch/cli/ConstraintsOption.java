package dev.relmatch.cli;

import dev.relmatch.constraint.ConstraintFiles;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --constraints} option. */
final class ConstraintsOption {
  @Option(
      names = "--constraints",
      paramLabel = "FILE|DIR",
      description = "Constraints that hold but that the DDL lacks: SQL, or a dbt project's tests.")
  private @Nullable Path location;

  private @Nullable String sql;

  /** Returns the constraints as SQL. The location is read once, since it may be a pipe. */
  String readConstraints() {
    if (sql == null) {
      sql = location == null ? "" : ConstraintFiles.readAsSql(location);
    }
    return sql;
  }
}
