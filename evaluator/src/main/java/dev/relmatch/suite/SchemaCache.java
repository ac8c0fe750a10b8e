package dev.relmatch.suite;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.relmatch.sql.ddl.DeclaredConstraints;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.schema.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Interns {@link Schema} objects by DDL and dialect, so that an evaluator's per-schema caches are
 * reused. Thread-safe and bounded in size.
 */
public final class SchemaCache {
  private static final int MAX_CHARACTERS = 16_000_000;
  private static final int CHARACTERS_PER_ENTRY = 10_000;

  private record Key(String ddl, @Nullable Dialect dialect) {}

  private final Cache<Key, Schema> schemas =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_CHARACTERS)
          .<Key, Schema>weigher((key, _) -> key.ddl.length() + CHARACTERS_PER_ENTRY)
          .build();

  /**
   * Returns the schema that {@code ddl} defines.
   *
   * @param dialect null if unspecified, in which case {@code ddl} must be SQLite DDL
   * @throws dev.relmatch.sql.ddl.SchemaException if {@code ddl} cannot be parsed
   */
  public Schema read(String ddl, @Nullable Dialect dialect) {
    Key key = new Key(ddl, dialect);
    Schema cached = schemas.getIfPresent(key);
    if (cached != null) {
      return cached;
    }
    Schema parsed = parseSchema(ddl, dialect);
    if (ddl.contains(TablesJson.UNCERTAIN_NUMBER_MARKER)) {
      parsed =
          parsed.withIntegerVariant(parseSchema(TablesJson.replaceUncertainNumbers(ddl), dialect));
    }
    String constraints = ConstraintComments.readConstraints(ddl);
    if (!constraints.isEmpty()) {
      parsed = DeclaredConstraints.apply(parsed, constraints);
    }
    Schema existing = schemas.asMap().putIfAbsent(key, parsed);
    return existing == null ? parsed : existing;
  }

  /**
   * Returns the schema that {@code ddl} defines, with the {@link DeclaredConstraints} of {@code
   * constraints}.
   *
   * @throws dev.relmatch.sql.ddl.SchemaException if either text is invalid
   */
  public Schema read(String ddl, @Nullable Dialect dialect, String constraints) {
    Schema schema = read(ddl, dialect);
    return constraints.isBlank()
        ? schema
        : read(
            ConstraintComments.appendConstraints(
                ddl, DeclaredConstraints.listStatements(schema, constraints, null)),
            dialect);
  }

  private static Schema parseSchema(String ddl, @Nullable Dialect dialect) {
    Schema parsed = dialect == null ? SchemaReader.read(ddl) : SchemaReader.read(ddl, dialect);
    return ddl.startsWith(TablesJson.PARTIAL_KEYS_MARKER.strip())
        ? TablesJson.markPrimaryKeysUntrusted(parsed)
        : parsed;
  }
}
