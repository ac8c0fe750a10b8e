package dev.relmatch.sql.value;

/** The real engine raises an error for these values, under every version and common setting. */
public final class EngineErrorException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public EngineErrorException(String message) {
    super(message, null, false, false);
  }
}
