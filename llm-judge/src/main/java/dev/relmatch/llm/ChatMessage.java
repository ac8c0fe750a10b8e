package dev.relmatch.llm;

/** One message of a chat completions request. */
record ChatMessage(Role role, String text) {
  /** The author of a message. */
  enum Role {
    SYSTEM,
    USER,
    ASSISTANT
  }
}
