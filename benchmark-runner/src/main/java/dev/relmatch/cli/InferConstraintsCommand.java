package dev.relmatch.cli;

import dev.relmatch.Pair;
import dev.relmatch.constraint.ConstraintInferrer;
import dev.relmatch.suite.Catalog;
import dev.relmatch.suite.InputException;
import dev.relmatch.suite.Sources;
import dev.relmatch.suite.SuitePair;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Proposes constraints from data. */
@Command(
    name = "infer-constraints",
    description = "Print, as SQL to review, the constraints that hold in your data.")
@SuppressWarnings("NullAway.Init")
final class InferConstraintsCommand implements Callable<Integer> {
  private static final String DATABASE_SUFFIX = "\\.(sqlite3?|db|rows\\.sql)$";

  @Spec private CommandSpec spec;

  @Option(
      names = "--db",
      required = true,
      paramLabel = "FILE|DIR|URL",
      description = "A SQLite file, a .sql dump, a directory of databases or a JDBC URL.")
  private String databases;

  @Option(
      names = {"--schemas", "--schema"},
      paramLabel = "DIR|FILE",
      description = "The DDL, if the data does not have it.")
  private @Nullable String schemas;

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "The timeout of one query on your data. Default: 10.")
  private int timeoutSeconds = 10;

  @Override
  public Integer call() throws IOException {
    if (timeoutSeconds <= 0) {
      throw new InputException("--time-limit must be positive, got " + timeoutSeconds);
    }
    boolean isDirectory = !databases.contains("://") && Files.isDirectory(Path.of(databases));
    Sources sources =
        Sources.NONE
            .withDatabases(databases)
            .withSchemas(schemas == null && isDirectory ? databases : schemas);
    try (Catalog catalog = new Catalog(sources)) {
      for (String dbId : isDirectory ? listDatabaseIds(Path.of(databases)) : List.of("")) {
        Pair pair =
            catalog.resolve(SuitePair.of(List.of(""), "").withDbId(isDirectory ? dbId : null));
        if (pair.databases().isEmpty()) {
          throw new InputException("--db has no data");
        }
        List<String> statements =
            new ConstraintInferrer(
                    pair.schema(),
                    pair.databases(),
                    Duration.ofSeconds(timeoutSeconds),
                    warning -> Terminal.forStderr(spec).warn(List.of(warning)))
                .inferConstraints();
        PrintWriter out = spec.commandLine().getOut();
        if (isDirectory) {
          out.println("-- db_id: " + dbId);
        }
        out.println(
            "-- These hold in the current rows. Delete each that may not hold in future rows.");
        statements.forEach(out::println);
      }
    }
    return ExitStatus.SUCCESS;
  }

  private static List<String> listDatabaseIds(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory, 2)) {
      List<String> dbIds =
          files
              .filter(file -> file.toString().matches(".*" + DATABASE_SUFFIX))
              .map(file ->
                  directory
                      .relativize(file)
                      .getName(0)
                      .toString()
                      .replaceFirst(DATABASE_SUFFIX, ""))
              .distinct()
              .sorted()
              .toList();
      if (dbIds.isEmpty()) {
        throw new InputException("--db: " + directory + " has no <db_id>/<db_id>.sqlite");
      }
      return dbIds;
    }
  }
}
