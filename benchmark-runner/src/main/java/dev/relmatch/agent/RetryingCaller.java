package dev.relmatch.agent;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Calls an endpoint with a timeout and retries. Thread-safe. */
public final class RetryingCaller {
  private static final Duration INITIAL_BACKOFF = Duration.ofMillis(250);
  private static final int MAX_BACKOFF_EXPONENT = 7;

  /** The limit on one call's total {@code Retry-After} delay, which does not count as a retry. */
  private static final Duration MAX_REQUESTED_DELAY = Duration.ofMinutes(5);

  private final AgentEndpoint endpoint;
  private final Duration timeout;
  private final int maxRetries;

  /** {@code Retry-After} suspends every call, since they share the rate limit. */
  private final AtomicLong resumeNanos = new AtomicLong(System.nanoTime());

  public RetryingCaller(AgentEndpoint endpoint, Duration timeout, int maxRetries) {
    this.endpoint = endpoint;
    this.timeout = timeout;
    this.maxRetries = maxRetries;
  }

  String getAddress() {
    return endpoint.getAddress();
  }

  /** Returns the reply, or the failure of the last attempt. */
  AgentReply callAgent(String request) throws InterruptedException {
    Duration requestedDelay = Duration.ZERO;
    int retryCount = 0;
    while (true) {
      while (resumeNanos.get() - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.sleep(resumeNanos.get() - System.nanoTime());
      }
      Stopwatch stopwatch = Stopwatch.createStarted();
      try {
        byte[] reply = endpoint.sendRequest(request, timeout);
        return AgentReply.parseReply(reply, stopwatch.elapsed().toMillis());
      } catch (AgentCallException e) {
        requestedDelay = requestedDelay.plus(e.getRetryAfter());
        if (!e.isRetryable()
            || requestedDelay.compareTo(MAX_REQUESTED_DELAY) > 0
            || (e.getRetryAfter().isZero() && retryCount == maxRetries)) {
          return AgentReply.ofFailure(e, stopwatch.elapsed().toMillis());
        } else if (e.getRetryAfter().isZero()) {
          Thread.sleep(
              INITIAL_BACKOFF.multipliedBy(1L << Math.min(MAX_BACKOFF_EXPONENT, retryCount++)));
        } else {
          resumeNanos.accumulateAndGet(System.nanoTime() + e.getRetryAfter().toNanos(), Math::max);
        }
      }
    }
  }
}
