package dev.relmatch.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.relmatch.suite.JsonTree;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * MCP's stdio transport: one JSON-RPC message per line, each answered before the next is read. The
 * SDK's own transport stops at the first invalid line and drops pending responses at end of input.
 */
final class StdioTransport implements McpServerTransportProvider, McpServerTransport {
  private static final int MAX_LINE_BYTES = AdmissionController.MAX_BODY_BYTES;

  private final McpJsonMapper mapper;
  private final OutputStream out;
  private @Nullable McpServerSession session;
  private boolean initialized;

  StdioTransport(McpJsonMapper mapper, OutputStream out) {
    this.mapper = mapper;
    this.out = out;
  }

  /** Answers every line of {@code in}, and returns at end of stream. */
  void processLines(InputStream in) throws IOException {
    InputStream input = new BufferedInputStream(in);
    for (byte[] line = readLine(input); line != null; line = readLine(input)) {
      processLine(line);
    }
  }

  /** Returns null at end of stream. A line is truncated to {@code MAX_LINE_BYTES + 1} bytes. */
  private static byte @Nullable [] readLine(InputStream input) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    int next;
    while ((next = input.read()) >= 0 && next != '\n') {
      if (line.size() <= MAX_LINE_BYTES) {
        line.write(next);
      }
    }
    return next < 0 && line.size() == 0 ? null : line.toByteArray();
  }

  private void processLine(byte[] line) throws IOException {
    JsonNode json;
    try {
      if (line.length > MAX_LINE_BYTES) {
        throw HttpStatusException.createBadRequest(
            "The message exceeds the limit of " + (MAX_LINE_BYTES >> 20) + " MiB");
      }
      json = RequestParser.parseJson(line);
    } catch (HttpStatusException e) {
      writeError(NullNode.getInstance(), ErrorCodes.PARSE_ERROR, e.getMessage());
      return;
    }
    JsonNode id =
        json.path("id").isString() || json.path("id").isNumber()
            ? json.path("id")
            : NullNode.getInstance();
    JSONRPCMessage message;
    try {
      message = McpSchema.deserializeJsonRpcMessage(mapper, JsonTree.toCompactString(json));
    } catch (IOException | RuntimeException _) {
      writeError(id, ErrorCodes.INVALID_REQUEST, "Expected one JSON-RPC 2.0 message per line");
      return;
    }
    dispatchMessage(message, id);
  }

  private void dispatchMessage(JSONRPCMessage message, JsonNode id) throws IOException {
    initialized |=
        message instanceof JSONRPCNotification notification
            && McpSchema.METHOD_NOTIFICATION_INITIALIZED.equals(notification.method());
    try {
      CompletableFuture<?> completion = Objects.requireNonNull(session).handle(message).toFuture();
      // Before initialization, the session defers a message indefinitely.
      if (initialized || !completion.cancel(false)) {
        completion.join();
      } else if (message instanceof JSONRPCRequest) {
        writeError(
            id,
            ErrorCodes.INVALID_REQUEST,
            "Send 'initialize' and then 'notifications/initialized' before this request");
      }
    } catch (RuntimeException | StackOverflowError e) {
      if (message instanceof JSONRPCRequest) {
        writeError(id, ErrorCodes.INTERNAL_ERROR, e.toString());
      }
    }
  }

  /** The SDK's response type cannot hold the null {@code id} that a parse error requires. */
  private void writeError(JsonNode id, int code, @Nullable String message) throws IOException {
    ObjectNode response = JsonTree.createObject().put("jsonrpc", McpSchema.JSONRPC_VERSION);
    response.set("id", id);
    response.putObject("error").put("code", code).put("message", message);
    writeLine(JsonTree.toCompactString(response));
  }

  private synchronized void writeLine(String json) throws IOException {
    out.write((json + "\n").getBytes(UTF_8));
    out.flush();
  }

  @Override
  public void setSessionFactory(McpServerSession.Factory factory) {
    session = factory.create(this);
  }

  @Override
  public Mono<Void> sendMessage(JSONRPCMessage message) {
    return Mono.fromCallable(
            () -> {
              writeLine(mapper.writeValueAsString(message));
              return message;
            })
        .then();
  }

  @Override
  public Mono<Void> notifyClients(String method, Object parameters) {
    return Objects.requireNonNull(session).sendNotification(method, parameters);
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return mapper.convertValue(data, type);
  }

  @Override
  public List<String> protocolVersions() {
    return McpServerTransportProvider.super.protocolVersions();
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.empty();
  }

  @Override
  public void close() {}
}
