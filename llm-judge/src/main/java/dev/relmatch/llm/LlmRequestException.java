package dev.relmatch.llm;

/** A request produced no valid response. The message is user-facing, once the key is redacted. */
final class LlmRequestException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  LlmRequestException(String message) {
    super(message, null, false, false);
  }
}
