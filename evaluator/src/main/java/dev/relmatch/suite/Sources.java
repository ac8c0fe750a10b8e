package dev.relmatch.suite;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The locations in which a {@link Catalog} searches for schemas and data.
 *
 * @param schemas a directory of {@code <db_id>.sql}; or one DDL file, SQLite file or JDBC URL for
 *     all pairs
 * @param databases a directory of {@code <db_id>/*.sqlite}; or one SQLite file, INSERT script or
 *     JDBC URL for all pairs
 * @param tables a Spider or BIRD {@code tables.json}; DDL and databases take precedence
 * @param dialect the dialect of all pairs; a pair with a different dialect is an error
 * @param engine the JDBC URL of the witness search's server, which also determines the dialect
 * @param folder the fallback directory, used if {@code schemas}, {@code databases} and {@code
 *     tables} are null
 * @param constraints SQL that declares constraints, for every schema that has their tables
 */
public record Sources(
    @Nullable String schemas,
    @Nullable String databases,
    @Nullable Path tables,
    @Nullable String dialect,
    @Nullable String engine,
    @Nullable Path folder,
    String constraints) {

  /** Sources with no declared constraints. */
  public Sources(
      @Nullable String schemas,
      @Nullable String databases,
      @Nullable Path tables,
      @Nullable String dialect,
      @Nullable String engine,
      @Nullable Path folder) {
    this(schemas, databases, tables, dialect, engine, folder, "");
  }

  /** For pairs with inline DDL. */
  public static final Sources NONE = new Sources(null, null, null, null, null, null);

  /**
   * Searches the directory of {@code pairsFile} for {@code <db_id>.sql}, {@code <db_id>.rows.sql}
   * and SQLite files.
   */
  public static Sources beside(Path pairsFile) {
    return new Sources(null, null, null, null, null, pairsFile.resolveSibling(""));
  }

  public Sources withSchemas(@Nullable String schemas) {
    return new Sources(schemas, databases, tables, dialect, engine, folder, constraints);
  }

  public Sources withDatabases(@Nullable String databases) {
    return new Sources(schemas, databases, tables, dialect, engine, folder, constraints);
  }

  public Sources withTables(@Nullable Path tables) {
    return new Sources(schemas, databases, tables, dialect, engine, folder, constraints);
  }

  public Sources withDialect(@Nullable String dialect) {
    return new Sources(schemas, databases, tables, dialect, engine, folder, constraints);
  }

  public Sources withEngine(@Nullable String engine) {
    return new Sources(schemas, databases, tables, dialect, engine, folder, constraints);
  }

  public Sources withConstraints(String constraints) {
    return new Sources(schemas, databases, tables, dialect, engine, folder, constraints);
  }

  // Omits the components, since a JDBC URL may contain a password.
  @Override
  public String toString() {
    return "Sources";
  }
}
