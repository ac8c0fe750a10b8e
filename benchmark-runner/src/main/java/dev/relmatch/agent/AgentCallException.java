package dev.relmatch.agent;

import dev.relmatch.suite.SecretRedactor;
import dev.relmatch.text.TextSanitizer;
import java.time.Duration;

/** An attempt that produced no reply. */
final class AgentCallException extends Exception {
  private static final long serialVersionUID = 1;
  private static final int MAX_MESSAGE_LENGTH = 500;

  private final boolean retryable;
  private final Duration retryAfter;

  AgentCallException(String message, boolean retryable) {
    this(message, retryable, Duration.ZERO);
  }

  /** {@code retryAfter} is the delay that the agent requested; zero if it requested none. */
  AgentCallException(String message, boolean retryable, Duration retryAfter) {
    super(TextSanitizer.truncate(SecretRedactor.redact(message.strip()), MAX_MESSAGE_LENGTH));
    this.retryable = retryable;
    this.retryAfter = retryAfter;
  }

  static AgentCallException createTimeoutError(Duration timeout) {
    return new AgentCallException(
        "The agent timed out after " + timeout.toMillis() / 1000.0 + " s", false);
  }

  boolean isRetryable() {
    return retryable;
  }

  Duration getRetryAfter() {
    return retryAfter;
  }
}
