package dev.relmatch.llm;

import java.util.List;

/** A service that completes chats. Thread-safe. */
interface ChatEndpoint {
  /**
   * Returns the text of the complete reply of {@code model}.
   *
   * @throws LlmRequestException if there is none
   */
  String requestCompletion(String model, List<ChatMessage> messages) throws InterruptedException;
}
