package dev.relmatch.agent;

import java.time.Duration;

/** The transport to the system under test. Thread-safe. */
public sealed interface AgentEndpoint extends AutoCloseable permits CommandEndpoint, UrlEndpoint {
  /** The size limit of a reply. */
  int MAX_REPLY_BYTES = 16 << 20;

  /** Makes one attempt, which has ended when this method returns or throws. */
  byte[] sendRequest(String request, Duration timeout)
      throws AgentCallException, InterruptedException;

  /** Returns the command or the URL, which may contain secrets. */
  String getAddress();

  @Override
  default void close() {}
}
