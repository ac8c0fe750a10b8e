package dev.relmatch.sql.dialect;

/** The service by which {@link Dialects} finds a dialect. */
public interface DialectProvider {
  /** Returns the same instance on every call. */
  Dialect getDialect();
}
