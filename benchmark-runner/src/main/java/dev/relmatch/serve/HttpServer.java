package dev.relmatch.serve;

import com.google.common.base.Throwables;
import com.google.common.net.InetAddresses;
import dev.relmatch.Evaluator;
import dev.relmatch.suite.InputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.Executors;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The HTTP API over one evaluator, on embedded Jetty. */
public final class HttpServer implements AutoCloseable {
  private static final Duration BODY_TIMEOUT = Duration.ofSeconds(30);
  private static final int STOP_TIMEOUT_MILLIS = 10_000;

  /**
   * The listen address and the access limits.
   *
   * @param port 0 for an ephemeral port
   * @param token the bearer token that clients must send; required for a non-loopback {@code host}
   * @param maxConcurrentRequests further requests get status 429
   */
  public record Options(String host, int port, @Nullable String token, int maxConcurrentRequests) {
    /** An ephemeral port on loopback. */
    public static final Options LOCAL = new Options("127.0.0.1", 0, null, 128);

    @Override
    public String toString() {
      return host + ":" + port;
    }
  }

  private final Server server;
  private final EvaluationPool workers;
  private final URI uri;

  private HttpServer(Server server, EvaluationPool workers, URI uri) {
    this.server = server;
    this.workers = workers;
    this.uri = uri;
  }

  /**
   * Starts listening. The caller closes the evaluator after the server.
   *
   * @throws InputException if the address cannot be used
   */
  public static HttpServer start(Evaluator evaluator, Options options) throws IOException {
    return start(evaluator, options, BODY_TIMEOUT);
  }

  /** A request's body must arrive within {@code bodyTimeout}, and may stall for a third of it. */
  static HttpServer start(Evaluator evaluator, Options options, Duration bodyTimeout)
      throws IOException {
    InetAddress address = resolveAddress(options);
    EvaluationPool workers = new EvaluationPool();
    QueuedThreadPool threadPool = new QueuedThreadPool();
    threadPool.setVirtualThreadsExecutor(Executors.newVirtualThreadPerTaskExecutor());
    Server server = new Server(threadPool);
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setIdleTimeout(bodyTimeout.dividedBy(3).toMillis());
    ServerConnector connector = new ServerConnector(server, new HttpConnectionFactory(http));
    connector.setHost(address.getHostAddress());
    connector.setPort(options.port());
    connector.setAcceptQueueSize(options.maxConcurrentRequests());
    connector.setShutdownIdleTimeout(50);
    server.addConnector(connector);
    server.setErrorHandler(ApiHandler::handleServerError);
    server.setHandler(
        new GracefulHandler(new ApiHandler(evaluator, workers, options, bodyTimeout)));
    server.setStopTimeout(STOP_TIMEOUT_MILLIS);
    try {
      server.start();
    } catch (Exception e) {
      LifeCycle.stop(server);
      workers.close();
      throw new InputException(
          "Cannot listen on %s: %s. Choose another --host or --port"
              .formatted(options, Throwables.getRootCause(e).getMessage()),
          e);
    }
    String authority = InetAddresses.toUriString(address) + ":" + connector.getLocalPort();
    return new HttpServer(server, workers, URI.create("http://" + authority + "/"));
  }

  /** The address of the root page. */
  public URI getUri() {
    return uri;
  }

  /** Waits until the server is closed. */
  public void join() throws InterruptedException {
    server.join();
  }

  /** Completes the requests in progress, then stops. */
  @Override
  public void close() {
    try (workers) {
      LifeCycle.stop(server);
    }
  }

  private static InetAddress resolveAddress(Options options) {
    if (options.port() < 0
        || options.port() > 65_535
        || options.maxConcurrentRequests() < 1
        || options.maxConcurrentRequests() > 4096) {
      throw new InputException(
          "--port must be in [0, 65535] and --queue in [1, 4096], got %s and %s"
              .formatted(options.port(), options.maxConcurrentRequests()));
    }
    try {
      InetAddress address = InetAddress.getByName(options.host());
      if (!address.isLoopbackAddress() && options.token() == null) {
        throw new InputException(
            "--host " + options.host() + " is not a loopback address and requires RELMATCH_TOKEN");
      }
      return address;
    } catch (UnknownHostException e) {
      throw new InputException("--host: cannot resolve " + options.host(), e);
    }
  }
}
