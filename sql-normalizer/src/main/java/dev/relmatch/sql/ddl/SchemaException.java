package dev.relmatch.sql.ddl;

/** Thrown if a schema cannot be parsed. The message contains the location and the cause. */
public final class SchemaException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SchemaException(String message) {
    super(message);
  }
}
