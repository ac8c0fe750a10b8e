package dev.relmatch.exec;

/** A user's database could not be opened or read. */
public final class DatabaseException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * {@code message} is user-facing and contains no password. The cause is omitted because it might
   * contain one.
   */
  public DatabaseException(String message) {
    super(message);
  }
}
