package dev.relmatch.grammar;

/** Aborts parsing on a token rejected by a semantic action, or on excessive nesting. */
public final class ParseAbortedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Token token;
  private final Reason reason;

  /** Why parsing stopped. */
  public enum Reason {
    SYNTAX_ERROR,
    /** The syntax may be valid, but engines disagree on it or no tree represents it. */
    UNSUPPORTED,
    /** Nesting exceeds {@link Syntax#MAX_NESTING}. */
    NESTING_LIMIT
  }

  ParseAbortedException(Token token, Reason reason) {
    super(null, null, false, false);
    this.token = token;
    this.reason = reason;
  }

  public Token getToken() {
    return token;
  }

  public Reason getReason() {
    return reason;
  }
}
