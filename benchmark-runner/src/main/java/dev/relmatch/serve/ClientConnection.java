package dev.relmatch.serve;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpHeaderValue;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;

/** Reads one request's body within a deadline, and detects that its client has disconnected. */
final class ClientConnection {
  /** Limits how much of a rejected body is drained. */
  private static final int MAX_DISCARDED_BYTES = 8 * AdmissionController.MAX_BODY_BYTES;

  private final InputStream body;
  private final EndPoint endPoint;
  private final Response response;
  private final long bodyDeadlineNanos;
  private boolean bodyFailed;

  ClientConnection(Request request, Response response, Duration bodyTimeout) {
    this.response = response;
    body = Content.Source.asInputStream(request);
    endPoint = request.getConnectionMetaData().getConnection().getEndPoint();
    bodyDeadlineNanos = System.nanoTime() + bodyTimeout.toNanos();
    // Jetty consults the listener only if no read or write is pending, as during evaluation.
    request.addIdleTimeoutListener(_ -> false);
  }

  /** Returns the number of bytes read into {@code buffer}, or -1 at the end of the body. */
  int readBody(byte[] buffer) {
    boolean timedOut = true;
    try {
      if (System.nanoTime() - bodyDeadlineNanos < 0) {
        return body.read(buffer);
      }
    } catch (IOException | RuntimeException e) {
      timedOut = Throwables.getRootCause(e) instanceof TimeoutException;
    }
    bodyFailed = true;
    disableKeepAlive();
    throw timedOut
        ? new HttpStatusException(HttpStatus.REQUEST_TIMEOUT_408, "Timed out reading the body")
        : HttpStatusException.createBadRequest("The body is truncated or its framing is invalid");
  }

  /** Drains a rejected body, because most clients read the response only after sending it all. */
  void discardBody() {
    byte[] buffer = new byte[16_384];
    try {
      for (int total = 0, count = 0; !bodyFailed && count >= 0 && total < MAX_DISCARDED_BYTES; ) {
        count = readBody(buffer);
        total += count;
      }
    } catch (HttpStatusException _) {
      // The response reports why the request was rejected.
    }
  }

  /**
   * Polls the socket, which Jetty does not read while it handles an HTTP/1.1 request. Call only
   * after the end of the body.
   */
  boolean isDisconnected() {
    try {
      int count = endPoint.fill(BufferUtil.allocate(4096));
      if (count != 0) {
        // Any bytes belong to a pipelined request, which the client retries after the close.
        disableKeepAlive();
      }
      return count < 0;
    } catch (IOException _) {
      return true;
    }
  }

  private void disableKeepAlive() {
    response.getHeaders().put(HttpHeader.CONNECTION, HttpHeaderValue.CLOSE);
  }
}
