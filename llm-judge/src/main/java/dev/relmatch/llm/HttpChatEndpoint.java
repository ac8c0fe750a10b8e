package dev.relmatch.llm;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import dev.relmatch.reply.RetryAfter;
import dev.relmatch.suite.JsonTree;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The user's OpenAI-compatible API, with retries, rate limit handling and a circuit breaker. */
final class HttpChatEndpoint implements ChatEndpoint {
  /** Consecutive failures that open the circuit, so that not every pair retries a dead server. */
  private static final int CIRCUIT_BREAKER_THRESHOLD = 8;

  private static final Duration CIRCUIT_OPEN_DURATION = Duration.ofSeconds(30);
  private static final Duration INITIAL_BACKOFF = Duration.ofMillis(500);
  private static final Duration MAX_RATE_LIMIT_WAIT = Duration.ofMinutes(5);
  private static final int MAX_RESPONSE_BYTES = 4 << 20;

  private final LlmJudgeOptions options;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private int consecutiveFailureCount;
  private Instant circuitOpenUntil = Instant.EPOCH;

  /** A {@code Retry-After} header suspends all requests, since they share the rate limit. */
  private Instant suspendedUntil = Instant.EPOCH;

  HttpChatEndpoint(LlmJudgeOptions options) {
    this.options = options;
  }

  @Override
  public String requestCompletion(String model, List<ChatMessage> messages)
      throws InterruptedException {
    requireClosedCircuit();
    String body;
    try {
      body = sendWithRetries(buildRequest(model, messages));
    } catch (LlmRequestException | IllegalArgumentException e) {
      recordOutcome(false);
      throw new LlmRequestException("Request to " + model + " failed: " + e.getMessage());
    }
    recordOutcome(true);
    return extractText(model, body);
  }

  private HttpRequest buildRequest(String model, List<ChatMessage> messages) {
    ObjectNode body = JsonTree.createObject().put("model", model);
    ArrayNode messageArray = body.putArray("messages");
    for (ChatMessage message : messages) {
      messageArray
          .addObject()
          .put("role", Ascii.toLowerCase(message.role().name()))
          .put("content", message.text());
    }
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(options.endpoint() + "/chat/completions"))
            .header("Content-Type", "application/json")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    JsonTree.toCompactString(body.put("stream", false))));
    if (!options.apiKey().isEmpty()) {
      request.header("Authorization", "Bearer " + options.apiKey());
    }
    return request.build();
  }

  /**
   * A wait that the server requests counts against {@code MAX_RATE_LIMIT_WAIT}, not the retries.
   */
  private String sendWithRetries(HttpRequest request) throws InterruptedException {
    Duration totalWait = Duration.ZERO;
    int retryCount = 0;
    while (true) {
      TimeUnit.MILLISECONDS.sleep(getRemainingSuspension().toMillis() + 1);
      String failure;
      Future<HttpResponse<String>> exchange =
          client.sendAsync(
              request, BodyHandlers.limiting(BodyHandlers.ofString(), MAX_RESPONSE_BYTES));
      try {
        // HttpRequest's own timeout would not cover the response body.
        HttpResponse<String> response =
            exchange.get(options.timeout().toMillis(), TimeUnit.MILLISECONDS);
        int status = response.statusCode();
        if (status / 100 == 2) {
          return response.body();
        }
        failure = "status " + status + ": " + response.body();
        if (status != 408 && status != 429 && status < 500) {
          throw new LlmRequestException(failure);
        }
        Optional<Duration> retryAfter = RetryAfter.parseDelay(response.headers(), Instant.now());
        if (retryAfter.isPresent()) {
          totalWait = totalWait.plus(retryAfter.get());
          if (totalWait.compareTo(MAX_RATE_LIMIT_WAIT) > 0) {
            throw new LlmRequestException(
                "Retry-After exceeds "
                    + MAX_RATE_LIMIT_WAIT.toSeconds()
                    + " s in total; "
                    + failure);
          }
          suspendRequests(retryAfter.get());
          continue;
        }
      } catch (TimeoutException _) {
        failure = "timed out after " + options.timeout().toSeconds() + " s";
      } catch (ExecutionException e) {
        failure = Throwables.getCausalChain(e).get(1).toString();
      } finally {
        exchange.cancel(true);
      }
      if (retryCount == options.maxRetries()) {
        throw new LlmRequestException(failure);
      }
      Thread.sleep(INITIAL_BACKOFF.multipliedBy(1L << Math.min(6, retryCount++)));
    }
  }

  private static String extractText(String model, String body) {
    JsonNode choice;
    try {
      choice = JsonTree.read(body).path("choices").path(0);
    } catch (JacksonException _) {
      throw new LlmRequestException("The response of " + model + " is not valid JSON");
    }
    String finishReason = choice.path("finish_reason").asString("");
    if (List.of("length", "content_filter", "error").contains(finishReason)) {
      throw new LlmRequestException(
          "The response of " + model + " is truncated, with finish_reason " + finishReason);
    }
    JsonNode content = choice.path("message").path("content");
    // Parts of other types, such as "thinking", hold drafts.
    return content.isArray()
        ? content
            .valueStream()
            .filter(
                part -> List.of("text", "output_text").contains(part.path("type").asString("text")))
            .map(part -> (part.isString() ? part : part.path("text")).asString(""))
            .collect(joining())
        : content.asString("");
  }

  private synchronized Duration getRemainingSuspension() {
    return Duration.between(Instant.now(), suspendedUntil);
  }

  private synchronized void suspendRequests(Duration delay) {
    if (delay.compareTo(getRemainingSuspension()) > 0) {
      suspendedUntil = Instant.now().plus(delay);
    }
  }

  private synchronized void requireClosedCircuit() {
    if (Instant.now().isBefore(circuitOpenUntil)) {
      throw new LlmRequestException(
          "Request skipped: the last " + consecutiveFailureCount + " calls to the endpoint failed");
    }
  }

  private synchronized void recordOutcome(boolean succeeded) {
    consecutiveFailureCount = succeeded ? 0 : consecutiveFailureCount + 1;
    if (consecutiveFailureCount >= CIRCUIT_BREAKER_THRESHOLD) {
      circuitOpenUntil = Instant.now().plus(CIRCUIT_OPEN_DURATION);
    }
  }
}
