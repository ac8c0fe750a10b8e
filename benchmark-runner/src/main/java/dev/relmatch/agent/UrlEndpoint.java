package dev.relmatch.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.relmatch.reply.RetryAfter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Posts each request to a URL. Redirects are not followed. */
public final class UrlEndpoint implements AgentEndpoint {
  private final URI url;
  private final HttpRequest.Builder requestTemplate;
  private final @Nullable String bearerToken;
  private final HttpClient client;

  /**
   * Throws an {@link IllegalArgumentException} if {@code url} or {@code bearerToken} is invalid.
   */
  public UrlEndpoint(URI url, @Nullable String bearerToken) {
    this.url = url;
    this.bearerToken = bearerToken;
    requestTemplate = HttpRequest.newBuilder(url).header("Content-Type", "application/json");
    if (bearerToken != null) {
      requestTemplate.header("Authorization", "Bearer " + bearerToken);
    }
    client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  @Override
  public byte[] sendRequest(String request, Duration timeout)
      throws AgentCallException, InterruptedException {
    Future<HttpResponse<byte[]>> exchange =
        client.sendAsync(
            requestTemplate.copy().POST(HttpRequest.BodyPublishers.ofString(request)).build(),
            HttpResponse.BodyHandlers.limiting(
                HttpResponse.BodyHandlers.ofByteArray(), MAX_REPLY_BYTES));
    try {
      HttpResponse<byte[]> response = exchange.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
      int status = response.statusCode();
      if (status / 100 == 2) {
        return response.body();
      }
      String body = new String(response.body(), UTF_8);
      throw new AgentCallException(
          "The agent answered HTTP "
              + status
              + ". "
              + (bearerToken == null ? body : body.replace(bearerToken, "***")),
          status == 408 || status == 429 || status >= 500,
          RetryAfter.parseDelay(response.headers(), Instant.now()).orElse(Duration.ZERO));
    } catch (TimeoutException _) {
      throw AgentCallException.createTimeoutError(timeout);
    } catch (ExecutionException e) {
      throw new AgentCallException("The request to the agent failed: " + e.getCause(), true);
    } finally {
      exchange.cancel(true);
    }
  }

  @Override
  public String getAddress() {
    return url.toString();
  }

  @Override
  public void close() {
    client.shutdownNow();
  }
}
