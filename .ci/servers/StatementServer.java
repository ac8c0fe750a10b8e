import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Serves an engine on loopback. HttpSession in dev-benchmarks documents the protocol. */
public final class StatementServer {
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN).build();

  public record Request(String session, List<String> statements) {}

  /** {@code handler} returns one result for each statement of a request. */
  static void startServer(int port, Function<Request, List<Map<String, Object>>> handler)
      throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    String expectedQuery = "password=" + Files.readString(Path.of("password")).strip();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            if (!expectedQuery.equals(exchange.getRequestURI().getQuery())) {
              exchange.sendResponseHeaders(403, -1);
              return;
            }
            Request request = JSON.readValue(exchange.getRequestBody(), Request.class);
            byte[] body = JSON.writeValueAsString(handler.apply(request)).getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
  }
}
