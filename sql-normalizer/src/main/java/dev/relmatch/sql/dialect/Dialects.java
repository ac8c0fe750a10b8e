package dev.relmatch.sql.dialect;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** Finds the dialects registered as services. Each has one instance, created on first lookup. */
public final class Dialects {
  private static final ServiceLoader<DialectProvider> REGISTRY =
      ServiceLoader.load(DialectProvider.class, Dialect.class.getClassLoader());

  public static final Dialect SQLITE = named("sqlite");

  /** The dialect of a schema or pair that names none. */
  public static final Dialect DEFAULT = SQLITE;

  private Dialects() {}

  /** The primary name of every dialect. */
  public static synchronized List<String> names() {
    List<String> names = new ArrayList<>();
    REGISTRY.forEach(provider -> names.add(provider.getDialect().getName()));
    return List.copyOf(names);
  }

  /**
   * Returns the dialect whose name or alias is {@code name}, ignoring case.
   *
   * @throws IllegalArgumentException if there is none; the message lists the names
   */
  public static synchronized Dialect named(String name) {
    String key = Ascii.toLowerCase(name.strip());
    for (DialectProvider provider : REGISTRY) {
      Dialect dialect = provider.getDialect();
      if (dialect.getName().equals(key) || dialect.getAliases().contains(key)) {
        return dialect;
      }
    }
    throw new IllegalArgumentException(
        "unknown dialect '" + name + "'; choose from " + String.join(", ", names()));
  }

  /** Returns the dialect of the engine whose URLs start with {@code jdbc:scheme:}. */
  public static synchronized Optional<Dialect> findByJdbcScheme(String scheme) {
    return REGISTRY.stream()
        .map(provider -> provider.get().getDialect())
        .filter(dialect -> dialect.getJdbcSchemes().contains(scheme))
        .findFirst();
  }

  /** Returns standard SQL, which stands in for an engine that has no dialect. */
  public static Dialect getStandard() {
    return named("ansi");
  }
}
