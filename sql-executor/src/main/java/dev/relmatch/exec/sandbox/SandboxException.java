package dev.relmatch.exec.sandbox;

/** The engine could not be reached or initialized; independent of any query. */
public final class SandboxException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * {@code message} is user-facing and contains no password. The cause is omitted because it might
   * contain one.
   */
  public SandboxException(String message) {
    super(message);
  }
}
